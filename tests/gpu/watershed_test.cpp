#include "gpu/segment/watershed/watershed.hpp"
#include "gpu/segment/watershed/distance_pixels.hpp"
#include "tests/gpu/pipeline_fixture.hpp"

#include <cmath>
#include <numeric>

namespace voxscope::test {

namespace {

using WatershedTest = OnBackend;
ON_BOTH_BACKENDS(WatershedTest);

std::vector<HostImage<u8>> masks() {
  const HostImage<Bgr> land = patterns::landscape({171, 93});
  HostImage<u8> one_gap({70, 50}, 1);
  one_gap(69, 3) = 0;
  return {
      patterns::draw<u8>(land.size, [&](int x, int y) { return land(x, y)[1] > 110; }),
      patterns::draw<u8>(
          {97, 131}, [](int x, int y) { return std::sin(x / 5.0) + std::sin(y / 7.0 + x / 19.0) > -0.3; }),
      patterns::noise({67, 41}, 1, 93),
      patterns::noise({33, 35}, 2),
      patterns::noise({1, 90}, 3, 90),
      patterns::noise({130, 1}, 4, 90),
      patterns::spiral({41, 37}),
      one_gap};
}

HostImage<u32> heights_by_search(const HostImage<u8>& mask) {
  return patterns::draw<u32>(mask.size, [&](int x, int y) {
    int least = INT32_MAX;
    for (int row = 0; row < mask.size.height && least > 0; ++row)
      for (int column = 0; column < mask.size.width; ++column)
        if (mask(column, row) == 0)
          least = lesser(least, (column - x) * (column - x) + (row - y) * (row - y));
    return std::sqrt(static_cast<float>(least)) * kHeightOne;
  });
}

/// Floods from the top down, and counts the peaks that stand `dip` above the level at which they meet a
/// higher one.
u32 prominent_peaks(const HostImage<u32>& heights, int connectivity, u32 dip) {
  const int width = heights.size.width;
  std::vector<int> order(heights.pixels.size()), peak(order.size(), -1);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int pixel) { return heights.pixels[pixel]; });
  const auto top = [&](int pixel) {
    while (peak[pixel] != pixel) pixel = peak[pixel];
    return pixel;
  };
  u32 count = 0;
  for (const int pixel : order) {
    if (heights.pixels[pixel] == 0) break;
    peak[pixel] = pixel, ++count;
    for (int cell = 0; cell < 9; ++cell) {
      const int x = pixel % width + cell % 3 - 1, y = pixel / width + cell / 3 - 1;
      if ((connectivity == 4 && cell % 2 == 0) || !whole(heights.size).contains(x, y) ||
          peak[y * width + x] < 0)
        continue;
      int low = top(pixel), high = top(y * width + x);
      if (heights.pixels[low] > heights.pixels[high]) std::swap(low, high);
      if (low != high && heights.pixels[low] - heights.pixels[pixel] < dip) --count;
      peak[low] = high;
    }
  }
  return count;
}

TEST_P(WatershedTest, DistancesAreExact) {
  Watershed watershed(device());
  Buffer<u8> buffer(device());
  for (const HostImage<u8>& mask : masks()) {
    upload(device(), buffer, mask.view());
    EXPECT_TRUE(same_image(download_image(device(), watershed.distances(buffer.view(), whole(mask.size))),
                           heights_by_search(mask)));
  }
}

TEST_P(WatershedTest, DistancesInAVolumeFollowItsProportions) {
  const Size3 size{37, 11, 9};
  const auto place_of = [&](std::size_t index) {
    return Vec3<std::size_t>{index % size.x, index / size.x % size.y, index / size.x / size.y}.as<int>();
  };
  std::vector<u8> mask(size.count());
  for (std::size_t index = 0; index < mask.size(); ++index)
    mask[index] = patterns::hash(index, 1, 2) % 150 != 0 ? 1 : 0;
  Watershed watershed(device());
  Buffer<u8> buffer(device());
  upload(device(), buffer, packed(mask.data(), size));
  for (const Vec3f sides : {Vec3f{1, 1, 1}, {1, 1, 2.5F}, {3, 1.25F, 1}}) {
    std::vector<u32> expected(mask.size(), ~0U);
    for (std::size_t gap = 0; gap < mask.size(); ++gap)
      for (std::size_t index = 0; index < mask.size() && mask[gap] == 0; ++index)
        expected[index] = lesser(
            expected[index],
            static_cast<u32>(length((place_of(index) - place_of(gap)).as<float>() * sides) * kHeightOne));
    EXPECT_EQ(download(device(), watershed.distances(buffer.view(), {0, 0, size.x, size.y}, sides)),
              expected);
  }
}

TEST_P(WatershedTest, EachProminentPeakGetsOneConnectedSegmentInRasterOrder) {
  Watershed watershed(device());
  Buffer<u8> buffer(device());
  for (const HostImage<u8>& mask : masks()) {
    upload(device(), buffer, mask.view());
    const HostImage<u32> heights = heights_by_search(mask);
    for (const auto [connectivity, readiness, dip] :
         {std::array{8, 50, 45}, {4, 50, 45}, {8, 100, 3}, {8, 25, 180}}) {
      const Labeling labeling = watershed.split(buffer.view(), whole(mask.size), connectivity, readiness);
      const HostImage<u32> labels = download_image(device(), labeling.labels);
      EXPECT_EQ(labeling.host_count->value(), prominent_peaks(heights, connectivity, dip)) << mask.size.width;
      EXPECT_TRUE(
          same_image(labels, naive::label(
                                 mask.size, connectivity, [&](Vec2i at) { return mask(at.x, at.y) != 0; },
                                 [&](Vec2i a, Vec2i b) { return labels(a.x, a.y) == labels(b.x, b.y); })));
    }
  }
}

TEST_P(WatershedTest, TwoDiscsPartAtTheirNeckAndAFullFrameStaysWhole) {
  Rig rig(device());
  rig.settings.segments = above_zero();
  rig.settings.segments.split = 50;
  const auto labels = rig.labels_of(patterns::draw<u8>({120, 70}, [](int x, int y) {
    return lesser(std::hypot(x - 40, y - 35), std::hypot(x - 75, y - 35)) < 22;
  }));
  EXPECT_TRUE(same_image(labels, patterns::draw<u32>(labels.size, [&](int x, int y) {
                           return labels(x, y) == 0 ? 0 : (x < 58 ? 1 : 2);
                         })));
  EXPECT_TRUE(same_image(rig.labels_of(HostImage<u8>({200, 90}, 1)), HostImage<u32>({200, 90}, 1)));
}

}  // namespace

}  // namespace voxscope::test
