#include "gpu/segment/watershed/watershed.hpp"

#include "gpu/segment/watershed/basin_pixels.hpp"
#include "gpu/segment/watershed/distance_pixels.hpp"

#include <cmath>

namespace voxscope {

namespace {

constexpr double kUsualDip = 0.7;  // At a readiness of 50.
constexpr double kReadinessPerHalving = 12.5;

u32 pulls_of(int connectivity, Vec3f sides) {
  const int most_axes = connectivity <= 6 ? 1 : (connectivity == 18 ? 2 : 3);
  u32 pulls = 0;
  for (int step = 1; step < 8; ++step) {
    const float distance = length(Vec3i{step % 2, step / 2 % 2, step / 4}.as<float>() * sides);
    if (count_bits(static_cast<u32>(step)) <= most_axes)
      pulls |= static_cast<u32>(greater(std::lround(7 / distance), 1L)) << (4 * step);
  }
  return pulls;
}

}  // namespace

int Watershed::readiness_for(double dip) {
  return clamped(static_cast<int>(std::lround(50 - kReadinessPerHalving * std::log2(dip / kUsualDip))), 1,
                 100);
}

void Watershed::join_lines(const LowerEnvelope& body, Size2 lines) {
  if (device_.is_cuda() || lines.height > 1)
    return for_each(device_, kernels::kDistanceColumns, extent_of(lines), body, 2 * heights_.bytes());
  // `for_each` would leave so few calls to one thread.
  const CpuTimer timer(device_, kernels::kDistanceColumns);
  parallel_ranges(lines.width, 64, [&](int begin, int end) {
    for (int x = begin; x < end; ++x) body(x, 0);
  });
}

DeviceView<const u32> Watershed::distances(DeviceView<const u8> mask, Rect area, Vec3f sides) {
  const Size3 size = mask.extent;
  gaps_.resize(Size3{divide_up(size.x, kWordPixels), size.y, size.z});
  along_rows_.resize(size);
  heights_.resize(size);
  for_each(device_, kernels::kDistanceRows, gaps_.extent(), FindGaps{mask, area, gaps_.view()}, size.count());
  for_each(device_, kernels::kDistanceRows, {divide_up(size.x, RowDistances::kSpan), size.y, size.z},
           RowDistances{gaps_.view(), along_rows_.view()}, along_rows_.bytes());
  const bool is_even = sides == thrice(1.0F);
  if (device_.is_cuda() && size.z == 1 && is_even) {
    minima_.resize(Size2{size.x, divide_up(size.y, kBandRows)});
    for_each(device_, kernels::kDistanceColumns, minima_.extent(),
             BandMinima{along_rows_.view(), minima_.view()}, along_rows_.bytes());
    for_each(device_, kernels::kDistanceColumns, size,
             ColumnSearch{along_rows_.view(), minima_.view(), area, heights_.view()},
             along_rows_.bytes() + heights_.bytes());
    return heights_.view();
  }
  // The labels and the parents are not written yet, so their memory serves.
  labels_.resize(size);
  parents_.resize(Size3{round_up(size.x, kWordPixels) * size.y * size.z});
  const DeviceView<u32> stack{parents_.data(), size, heights_.view().pitch};
  const float unit = is_even ? 1 : 16;
  const Vec3i steps = floored(sides * unit + thrice(0.5F));
  const float height_step = kHeightOne / unit;
  if (size.z == 1) {
    join_lines({along_rows_.view(), {}, heights_.view(), stack, area, steps, height_step}, {size.x, 1});
  } else {
    join_lines({along_rows_.view(), {}, labels_.view(), stack, area, steps, 0}, {size.x, size.z});
    join_lines({{}, labels_.view(), heights_.view(), stack, area, steps, height_step}, mask.size());
  }
  return heights_.view();
}

Labeling Watershed::split(DeviceView<const u8> mask, Rect area, int connectivity, int readiness,
                          Vec3f sides) {
  // Enough for 4,096 peaks in one segment at the least. In practice a round leaves a quarter of them.
  constexpr int kRounds = 12;
  const double dip = kUsualDip * std::exp2((50 - readiness) / kReadinessPerHalving);
  const DeviceView<const u32> heights = distances(mask, area, sides);
  const int stride = round_up(mask.extent.x, kWordPixels);
  const int pixels = stride * mask.extent.y * mask.extent.z;
  for (Buffer<u32>* buffer : {&parents_, &list_}) buffer->resize(Size3{pixels});
  claims_.resize(Size3{pixels});
  firsts_.resize(Size3{pixels / kWordPixels});
  labels_.resize(mask.extent);
  listed_.clear();
  firsts_.clear();

  const Basins basins{mask,
                      heights,
                      stride,
                      pulls_of(connectivity, sides),
                      static_cast<u32>(std::ceil(dip * kHeightOne)),
                      parents_.data(),
                      claims_.data()};
  const auto on_ridges = [&](JoinBasins::Step step) {
    for_each_row(device_, kernels::kJoinBasins, {listed_.data(), static_cast<u32>(pixels)},
                 JoinBasins{basins, list_.data(), step, firsts_.data()});
  };
  for_each(device_, kernels::kClimb, mask.extent, Climb{basins}, 2 * heights_.bytes());
  for_each(device_, kernels::kClimb, mask.extent, ReachPeak{basins}, 2 * heights_.bytes());
  for_each(device_, kernels::kClimb, mask.extent, ListRidges{basins, list_.data(), listed_.data()},
           2 * heights_.bytes());
  for (int round = 0; round < kRounds; ++round) {
    on_ridges(JoinBasins::Step::Claim);
    on_ridges(JoinBasins::Step::Join);
  }
  for_each(device_, kernels::kWriteBasins, mask.extent, FindFirstPixel{basins}, 2 * heights_.bytes());
  on_ridges(JoinBasins::Step::MarkFirst);
  const Ranks ranks = ranker_.run(kernels::kRankBasins, firsts_.extent().x, ChooseFirsts{firsts_.data()});
  for_each(device_, kernels::kWriteBasins, mask.extent, WriteBasins{basins, ranks, labels_.view()},
           3 * heights_.bytes());
  return {labels_.view(), ranks.total, ranker_.total()};
}

}  // namespace voxscope
