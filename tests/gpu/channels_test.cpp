#include <cstring>
#include <limits>
#include <numeric>

#include "gpu/reference/self_test.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/errors.hpp"

namespace voxscope::test {
namespace {

using ChannelsTest = OnBackend;
ON_BOTH_BACKENDS(ChannelsTest);

HostImage<Bgr> confetti(Size2 size) {
  return patterns::draw<Bgr>(size, [](int x, int y) {
    const u32 bits = patterns::hash(x, y, 0);
    return Bgr{static_cast<u8>(bits), static_cast<u8>(bits >> 8), static_cast<u8>(bits >> 16)};
  });
}

TEST_P(ChannelsTest, AnySizeAndStrideSplitsMirroredOrNot) {
  Rig rig(device());
  rig.settings.segments = above_zero();
  for (const Size2 size : {Size2{802, 602}, {1, 500}, {15, 15}, {500, 1}, {1, 1}, {32, 3}, {33, 2}}) {
    const HostImage<Bgr> image = confetti(size);
    const std::size_t pitch = size.width * 3 + 7;
    std::vector<std::byte> strided(pitch * size.height, std::byte{0xEE});
    for (int y = 0; y < size.height; ++y)
      std::memcpy(&strided[y * pitch], &image(0, y), size.width * sizeof(Bgr));
    for (const bool mirror : {false, true}) {
      rig.settings.input.mirror = mirror;
      rig.push({strided.data(), size, pitch, PixelFormat::Bgr8});
      const auto expected = patterns::draw<Rgba>(size, [&](int x, int y) {
        const Bgr pixel = image(mirror ? size.width - 1 - x : x, y);
        return Rgba{pixel[2], pixel[1], pixel[0], 255};
      });
      EXPECT_TRUE(same_image(rig.picture({}, size), expected));
      EXPECT_TRUE(same_image(rig.pipeline().colours_in(whole(size)), expected));
    }
  }
}

TEST_P(ChannelsTest, SixteenBitsKeepTheirValuesAndShowAgainstTheWhiteLevel) {
  Rig rig(device());
  rig.push(patterns::draw<std::array<u16, 3>>({41, 40}, [](int x, int y) {
    return std::array<u16, 3>{static_cast<u16>(x), static_cast<u16>(100 * y),
                              static_cast<u16>(x == 40 ? 4000 : 1000)};
  }));
  rig.labels();
  EXPECT_EQ(rig.analysis().white_level, 4000);
  EXPECT_EQ(rig.pipeline().probe({8, 20}).value, (Vec3i{1000, 2000, 8}));
  EXPECT_EQ(rig.pipeline().probe({8, 20}).shown, (Rgba{64, 128, 1, 255}));
  rig.settings.input.white_level = 1000;
  rig.labels();
  EXPECT_EQ(rig.pipeline().probe({8, 20}).shown, (Rgba{255, 255, 2, 255}));
}

TEST_P(ChannelsTest, FloatsAreQuantisedOverTheStatedRange) {
  constexpr std::array kValues{-9.0F,
                               -2.0F,
                               -1.0F,
                               2.0F,
                               std::numeric_limits<float>::infinity(),
                               std::numeric_limits<float>::quiet_NaN()};
  constexpr std::array kStored{0, 0, 16384, 65535, 65535, 0};
  Rig rig(device());
  rig.settings.input.float_range = {-2, 2};
  rig.labels_of(patterns::draw<float>({6, 1}, [&](int x, int) { return kValues[x]; }));
  for (int x = 0; x < 6; ++x) EXPECT_EQ(rig.pipeline().probe({x, 0}).value.x, kStored[x]) << x;
}

TEST_P(ChannelsTest, HistogramsCountEveryPixelOnce) {
  Rig rig(device());
  const HostImage<Bgr> image = confetti({70, 45});
  rig.labels_of(image);
  std::array<Histogram, 3> expected{};
  for (const Bgr pixel : image.pixels)
    ++expected[0][pixel[2]], ++expected[1][pixel[1]], ++expected[2][pixel[0]];
  EXPECT_EQ(rig.pipeline().channel_histograms(ColourSpace::Rgb), expected);
  const Histogram values = rig.pipeline().value_histogram();
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), std::size_t{0}), image.size.area());
}

TEST_P(ChannelsTest, TheNextFrameUploadsWithoutDisturbingTheCurrentOne) {
  Pipeline pipeline(device());
  Timeline timeline;
  const HostImage<u8> dark({64, 64}, 10);
  const HostImage<u8> light({64, 64}, 200);
  const Moment first = timeline.place({.index = 0});
  pipeline.show({{{patterns::frame_of(dark)}}, first});
  const auto earlier = pipeline.submit({.segments = true});
  pipeline.show({{{patterns::frame_of(light)}}, timeline.place({.index = 1}, 0, first.stamp)});
  const auto later = pipeline.submit({.segments = true});
  EXPECT_EQ(pipeline.wait(*earlier).analysis->segments.at(0).mean_colour().x, 10);
  EXPECT_EQ(pipeline.wait(*later).analysis->segments.at(0).mean_colour().x, 200);
}

TEST_P(ChannelsTest, APictureZoomsPansAndOutlines) {
  Rig rig(device());
  rig.settings.segments = above_zero();
  rig.push(patterns::draw<u8>({4, 4}, [](int x, int) { return x >= 2 ? 100 : 0; }));
  const PictureRequest zoomed{.origin = {-1, 0}, .scale = 0.25F};
  const HostImage<Rgba> plain = rig.picture(zoomed, {20, 8});
  EXPECT_EQ(plain(3, 0).alpha, 0);
  EXPECT_EQ(plain(11, 0), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(plain(12, 0), (Rgba{100, 100, 100, 255}));

  PictureRequest outlined = zoomed;
  outlined.outlines = true;
  const HostImage<Rgba> marked = rig.picture(outlined, {20, 8});
  for (int x = 0; x < 20; ++x) EXPECT_EQ(marked(x, 3) != plain(x, 3), x == 11) << x;
}

TEST_P(ChannelsTest, BadFramesAreRefused) {
  Rig rig(device());
  const std::byte pixel{};
  EXPECT_ERROR(rig.labels(), "no frame");
  EXPECT_ERROR(rig.push({&pixel, {0, 4}, 0, PixelFormat::Grey8}), "no pixels");
  EXPECT_ERROR(rig.push({&pixel, {20000, 4}, 20000, PixelFormat::Grey8}), "past the limit");
  EXPECT_ERROR(rig.push({&pixel, {4, 4}, 11, PixelFormat::Bgr8}), "stride of 11");
}

TEST_P(ChannelsTest, TheSelfTestsPass) {
  const std::vector<SelfTest> results = run_self_tests(device());
  EXPECT_EQ(results.size(), 7U);
  for (const SelfTest& result : results) EXPECT_TRUE(result.passed) << result.name << ": " << result.detail;
}

}  // namespace
}  // namespace voxscope::test
