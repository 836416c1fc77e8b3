#include <map>
#include <numbers>
#include <random>

#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

using LabelingTest = OnBackend;
ON_BOTH_BACKENDS(LabelingTest);

using patterns::rgb_of;

template <class T>
void expect_result(Rig& rig, const HostImage<T>& image, const HostImage<u32>& expected) {
  EXPECT_TRUE(same_image(rig.labels_of(image), expected));
  EXPECT_TRUE(naive::same_measurements(
      rig.segments(), naive::measure(expected, [&](Vec2i at) { return rgb_of(image(at.x, at.y)); })));
}

template <class T>
HostImage<u32> naive_regions(const HostImage<T>& image, const SegmentSettings& settings) {
  const Rect area = settings.roi.empty() ? whole(image.size) : settings.roi;
  return naive::label(
      image.size, settings.connectivity, [&](Vec2i at) { return area.contains(at.x, at.y); },
      [&](Vec2i a, Vec2i b) {
        const Vec3i gap = rgb_of(image(a.x, a.y)) - rgb_of(image(b.x, b.y));
        return std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)}) <= settings.tolerance;
      });
}

double psnr(const HostImage<Rgba>& picture, const HostImage<Bgr>& image) {
  double squares = 0;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const Vec3i gap = rgb_of(image.pixels[i]) -
                      Vec3i{picture.pixels[i].red, picture.pixels[i].green, picture.pixels[i].blue};
    squares += dot(gap, gap);
  }
  return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(image.pixels.size()) / squares);
}

TEST_P(LabelingTest, HardPatternsAreRight) {
  constexpr Size2 kSize{531, 277};
  const auto mask = [&](const auto& is_set) {
    return patterns::draw<u8>(kSize, [&](int x, int y) { return is_set(x, y) ? 255 : 0; });
  };
  const std::map<std::string, HostImage<u8>> masks{
      {"spiral", patterns::spiral(kSize)},
      {"snake", mask([&](int x, int y) { return x % 2 == 0 || y == (x % 4 == 1 ? kSize.height - 1 : 0); })},
      {"checkerboard", mask([](int x, int y) { return (x + y) % 2 == 0; })},
      {"diagonals", mask([](int x, int y) { return (x + y) % 3 == 0; })},
      {"one pixel", mask([&](int x, int y) { return x == kSize.width - 1 && y == kSize.height - 1; })},
      {"full", HostImage<u8>(kSize, 255)},
      {"empty", HostImage<u8>(kSize)},
      {"noise", patterns::noise(kSize, 1)}};
  Rig rig(device());
  for (const auto& [name, image] : masks) {
    for (const int connectivity : {4, 8}) {
      SCOPED_TRACE(name + ", " + std::to_string(connectivity));
      rig.settings.segments = above_zero(connectivity);
      expect_result(rig, image, naive::label_keys(image, connectivity));
      EXPECT_TRUE(rig.segments().size() == 1 || (name != "spiral" && name != "snake"));
    }
  }
}

TEST_P(LabelingTest, RegionsFollowTheExactRuleOnRandomFrames) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  Rig rig(device());
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    const Size2 size{1 + up_to(trial % 3 == 0 ? 300 : 70), 1 + up_to(90)};
    const int spread = 2 + up_to(7);
    SegmentSettings& settings = rig.settings.segments = exact_regions(up_to(3), trial % 2 == 0 ? 4 : 8);
    if (trial % 5 == 0)
      settings.roi = {up_to(size.width - 1), up_to(size.height - 1), 1 + up_to(size.width),
                      1 + up_to(size.height)};
    const auto level = [&] { return static_cast<u8>(up_to(spread)); };
    const auto colour = patterns::draw<Bgr>(
        size, [&](int, int) { return Bgr{level(), level(), static_cast<u8>(255 - level())}; });
    const auto wide = patterns::draw<u16>(size, [&](int, int) { return 65535 - level() - 256 * up_to(1); });
    expect_result(rig, colour, naive_regions(colour, settings));
    expect_result(rig, wide, naive_regions(wide, settings));
  }
}

TEST_P(LabelingTest, AFullTableGrowsAndLosesNothing) {
  const auto board = patterns::draw<u8>({640, 400}, [](int x, int y) { return (x + y) % 2 * 200; });
  Rig rig(device());
  rig.settings.segments = exact_regions(0, 4);
  expect_result(rig, board, naive_regions(board, rig.settings.segments));
  EXPECT_EQ(rig.segments().size(), board.size.area());
}

TEST_P(LabelingTest, FiltersDropSegmentsAndRenumberTheRest) {
  const HostImage<u8> image = patterns::noise({403, 301}, 3, 35);
  const Rect area{5, 7, 390, 280};
  const HostImage<u32> all = naive::label_keys(
      patterns::draw<u8>(image.size, [&](int x, int y) { return area.contains(x, y) ? image(x, y) : 0; }), 4);
  const std::vector<Segment> segments = naive::measure(all, [](Vec2i) { return Vec3i{}; });
  const auto kept = patterns::draw<u8>(image.size, [&](int x, int y) {
    if (all(x, y) == 0) return false;
    const Segment& segment = segments[all(x, y) - 1];
    return segment.area >= 3 && segment.area <= 9 &&
           intersection(segment.box, {6, 8, 388, 278}) == segment.box;
  });
  Rig rig(device());
  SegmentSettings& settings = rig.settings.segments = above_zero(4);
  settings.roi = area, settings.min_area = 3, settings.max_area = 9, settings.drop_border = true;
  expect_result(rig, image, naive::label_keys(kept, 4));
}

TEST_P(LabelingTest, ARegionOfInterestOutsideTheFrameHoldsNothing) {
  Rig rig(device());
  for (const SegmentMode mode : {SegmentMode::Regions, SegmentMode::Threshold}) {
    rig.settings.segments = {.mode = mode, .roi = {100, 100, 5, 5}, .open = 1};
    EXPECT_TRUE(same_image(rig.labels_of(HostImage<u8>({40, 30}, 9)), HostImage<u32>({40, 30})));
  }
}

TEST_P(LabelingTest, EllipsesMatchTheirFormulas) {
  Rig rig(device());
  rig.settings.segments = above_zero();
  rig.labels_of(
      patterns::draw<u8>({90, 90}, [](int x, int y) { return (y < 5 && x < 21) || (x == y && x >= 30); }));
  const Ellipse bar = ellipse_of(rig.segments().at(0));
  EXPECT_NEAR(bar.major, 4 * std::sqrt((21 * 21 - 1) / 12.0), 1e-9);
  EXPECT_NEAR(bar.minor, 4 * std::sqrt((5 * 5 - 1) / 12.0), 1e-9);
  EXPECT_NEAR(bar.angle, std::numbers::pi / 2, 1e-12);
  EXPECT_NEAR(ellipse_of(rig.segments().at(1)).angle, std::numbers::pi / 4, 1e-12);
}

TEST_P(LabelingTest, TheDefaultPosterIsFaithfulConnectedAndInRasterOrder) {
  const HostImage<Bgr> image = patterns::landscape({600, 400});
  Rig rig(device());
  const HostImage<u32> labels = rig.labels_of(image);
  EXPECT_GT(rig.segments().size(), 30U);
  EXPECT_LT(rig.segments().size(), 800U);
  EXPECT_GT(psnr(rig.picture({.view = View::Segments}, image.size), image), 26);
  const HostImage<u32> expected = naive::label(
      image.size, 8, [](Vec2i) { return true; },
      [&](Vec2i a, Vec2i b) { return labels(a.x, a.y) == labels(b.x, b.y); });
  expect_result(rig, image, expected);
}

TEST_P(LabelingTest, ThePosterHoldsSteadyUnderSensorNoise) {
  constexpr Size2 kSize{320, 240};
  Rig rig(device());
  for (u32 frame = 0; frame < 5; ++frame) rig.labels_of(patterns::landscape(kSize, frame));
  ASSERT_GT(rig.segments().size(), 30U);
  const HostImage<Rgba> before = rig.picture({.view = View::Segments}, kSize);
  rig.push(patterns::landscape(kSize, 9));
  const HostImage<Rgba> after = rig.picture({.view = View::Segments}, kSize);
  std::size_t changed = 0;
  for (std::size_t i = 0; i < kSize.area(); ++i)
    changed += std::abs(before.pixels[i].green - after.pixels[i].green) > 2 ? 1 : 0;
  EXPECT_LT(changed, kSize.area() / 50);
}

TEST_P(LabelingTest, MergingAbsorbsSpecksButNeverJoinsUnlikeHalves) {
  const auto image = patterns::draw<u8>({400, 200}, [](int x, int y) {
    if (x % 10 == 0 && y % 10 == 5) return 128;
    return x < 200 ? 100 : 156;
  });
  Rig rig(device());
  rig.settings.segments = {.tolerance = 0, .smooth = 0};
  rig.labels_of(image);
  ASSERT_EQ(rig.segments().size(), 2U);
  EXPECT_NEAR(rig.segments()[0].area, 40000, 20);
}

}  // namespace
}  // namespace voxscope::test
