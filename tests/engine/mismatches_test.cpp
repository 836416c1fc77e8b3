#include "app/engine/mismatches.hpp"

#include <gmock/gmock.h>

#include "gpu/reference/patterns.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

template <class T>
std::string warnings(const Settings& settings, std::vector<T> row, const OctCurves& curves = {}) {
  HostImage<T> image({static_cast<int>(row.size()), 1});
  image.pixels = std::move(row);
  std::string text;
  for (const Problem& problem : mismatches(settings, curves, patterns::frame_of(image)))
    text += problem.text();
  return text;
}

TEST(Mismatches, ClippedFloatsGetTheRangeThatWouldKeepThem) {
  EXPECT_EQ(warnings<float>({}, {-0.01F, 1.02F, NAN}), "");
  EXPECT_THAT(warnings<float>({}, {0, 700}), HasSubstr("--float-range 0:65535 keeps them"));
  EXPECT_THAT(warnings<float>({}, {-284, 700}), HasSubstr("from -284 to 700, and are clipped to 0:1"));
  EXPECT_EQ(warnings<float>({.view = View::Volume}, {-284, 700}), "");
}

TEST(Mismatches, ARangeOfSixteenBitsSelectsNothingOfEight) {
  const Settings settings{.segments = {.mode = SegmentMode::Threshold, .range = Range<double>{300, 400}}};
  EXPECT_THAT(warnings<u8>(settings, {1}), HasSubstr("above 255"));
  EXPECT_EQ(warnings<u16>(settings, {1}), "");
}

TEST(Mismatches, OctNeedsSeveralSpectraForAMeanAndPositionsForResampling) {
  EXPECT_THAT(warnings<u16>({.oct = {.enabled = true}}, {1, 2}), HasSubstr("its own mean"));
  const Settings settings{.oct = {.enabled = true, .dc = DcRemoval::None}};
  EXPECT_EQ(warnings<u16>(settings, {1, 2}, {.resample = {0, 0.9F}}), "");
  EXPECT_THAT(warnings<u16>(settings, {1, 2}, {.resample = {1260, 1360}}), HasSubstr("not wavelengths"));
}

}  // namespace
}  // namespace voxscope::test
