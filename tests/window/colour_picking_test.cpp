#include "ui/logic/colour_picking.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/base/error.hpp"

namespace voxscope::ui {
namespace {

constexpr Rgba kRed{200, 30, 36, 255}, kOrange{235, 120, 20, 255}, kBlue{30, 60, 200, 255},
    kGrey{120, 120, 121, 255}, kWhite{255, 255, 255, 255};
constexpr std::array kSpaces{ColourSpace::Rgb, ColourSpace::Hsv, ColourSpace::Lab};

bool holds(const ColourBox& box, Rgba colour) { return box.contains(to_space(box.space, colour)); }

Rgba random_colour(std::mt19937& random) {
  return {static_cast<u8>(random()), static_cast<u8>(random()), static_cast<u8>(random()), 255};
}

void expect_valid(const ColourBox& box) {
  for (int axis = 0; axis < 3; ++axis) {
    const Range<int> scale{0, channel_maximum(box.space, axis)};
    EXPECT_TRUE(scale.contains(box.low[axis]) && scale.contains(box.high[axis]));
    EXPECT_TRUE(box.low[axis] <= box.high[axis] || scale.high == kHues - 1);
  }
}

TEST(ColourPicking, AClickTakesTheShadesOfItsHueAndNoOthers) {
  const ColourBox box = box_around(ColourSpace::Hsv, std::array{kRed});
  EXPECT_TRUE(holds(box, {80, 12, 14, 255}));
  EXPECT_TRUE(holds(box, {250, 60, 40, 255})) << "on the other side of hue 0";
  for (const Rgba other : {kOrange, kBlue, kGrey}) EXPECT_FALSE(holds(box, other));
}

TEST(ColourPicking, GreyIgnoresHue) {
  const ColourBox box = box_around(ColourSpace::Hsv, std::array{kGrey});
  EXPECT_TRUE(holds(box, {124, 120, 118, 255}));
  EXPECT_FALSE(holds(box, {250, 250, 250, 255}));
  EXPECT_FALSE(holds(box, kRed));
}

TEST(ColourPicking, ADragLeavesOutStrays) {
  std::vector<Rgba> samples(97, kBlue);
  samples.insert(samples.end(), 3, kOrange);
  EXPECT_EQ(box_around(ColourSpace::Hsv, samples), box_around(ColourSpace::Hsv, std::array{kBlue}));
}

TEST(ColourPicking, AddingHoldsBothAndSubtractingLetsGo) {
  std::mt19937 random(7);
  int parted = 0;
  for (int round = 0; round < 600; ++round) {
    const ColourSpace space = kSpaces[round % 3];
    const Rgba first = random_colour(random);
    const Rgba second = random_colour(random);
    if (to_space(ColourSpace::Hsv, second).y < 45) continue;
    const ColourBox picked = box_around(space, std::array{first});
    const ColourBox both = widened(picked, std::array{second});
    EXPECT_TRUE(holds(picked, first) && holds(both, first) && holds(both, second));
    if (holds(picked, second)) continue;
    HostImage<Rgba> frame({32, 2}, first);
    frame(31, 0) = frame(31, 1) = second;
    const ColourBox less = narrowed(both, std::array{second}, frame);
    EXPECT_TRUE(holds(less, first) && !holds(less, second));
    ++parted;
    for (const ColourBox& box : {picked, both, less, converted(both, kSpaces[(round + 1) % 3])})
      expect_valid(box);
  }
  EXPECT_GT(parted, 400);
}

/// Two red sweets and an orange one on white. Their colours are fully saturated, except at their rims and
/// about their highlights, as in an overexposed photograph.
HostImage<Rgba> sweets() {
  HostImage<Rgba> frame({180, 60}, kWhite);
  std::mt19937 random(3);
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 180; ++x) {
      const double radius = std::hypot(x % 60 - 30, y - 30);
      const double shine = std::hypot(x % 60 - 24, y - 22);
      const double pale = std::clamp(std::max((radius - 23) / 3, 1.3 - shine / 5), 0.0, 1.0);
      const Vec3i hsv{x < 120 ? 0 : 5, static_cast<int>(255 * (1 - pale)),
                      230 + static_cast<int>(random() % 9)};
      if (radius < 26) frame(x, y) = from_space(ColourSpace::Hsv, hsv);
    }
  }
  return frame;
}

std::ptrdiff_t selected(const ColourBox& box, const HostImage<Rgba>& frame) {
  return std::ranges::count_if(frame.pixels, [&](Rgba pixel) { return holds(box, pixel); });
}

TEST(ColourPicking, SubtractingTakesAwayAnObjectAndLeavesTheOthersWhole) {
  const HostImage<Rgba> frame = sweets();
  const ColourBox all = box_around(ColourSpace::Hsv, std::array{frame(35, 35)});
  const auto three = static_cast<double>(selected(all, frame));
  EXPECT_NEAR(selected(narrowed(all, std::array{frame(155, 35)}, frame), frame), three * 2 / 3, 20);
  EXPECT_NEAR(selected(narrowed(all, std::array{frame(95, 35)}, frame), frame), three / 3, 20);
}

TEST(ColourPicking, SubtractingTheOnlyColourIsRefused) {
  const HostImage<Rgba> frame = sweets();
  const ColourBox reds{ColourSpace::Hsv, {175, 150, 80}, {3, 255, 255}};
  EXPECT_THROW(narrowed(reds, std::array{frame(35, 35)}, frame), Error) << "only the rims would be left";
  EXPECT_THROW(narrowed(reds, std::array{kBlue}, frame), Error);
}

TEST(ColourPicking, AHighlightDoesNotWidenAClassToTheBackground) {
  const std::array shiny{kRed, kRed, kRed, kWhite, Rgba{255, 240, 240, 255}};
  for (const ColourSpace space : kSpaces) {
    const ColourBox red = box_around(space, std::array{kRed});
    EXPECT_EQ(box_around(space, shiny), red);
    EXPECT_FALSE(holds(widened(red, shiny), kWhite));
    EXPECT_THROW(widened(red, std::array{kWhite}), Error);
    EXPECT_TRUE(holds(widened(box_around(space, std::array{kGrey}), std::array{kWhite}), kWhite));
  }
}

TEST(ColourPicking, SwitchingSpaceAndBackKeepsTheRanges) {
  using enum ColourSpace;
  SpaceMemory memory;
  const ColourBox red{Hsv, {172, 110, 40}, {7, 255, 255}};
  const ColourBox blue{Rgb, {0, 10, 150}, {60, 90, 255}};
  const ColourBox red_in_lab = memory.switched(memory.switched(red, Rgb), Lab);
  const ColourBox blue_in_hsv = memory.switched(blue, Hsv);
  EXPECT_EQ(memory.switched(red_in_lab, Hsv), red);
  EXPECT_EQ(memory.switched(blue_in_hsv, Rgb), blue);
  ColourBox edited = blue_in_hsv;
  edited.low.z -= 60;
  EXPECT_EQ(memory.switched(edited, Rgb), converted(edited, Rgb));
}

TEST(ColourPicking, HueGrowsTheShortWayRound) {
  const ColourBox box = widened(box_around(ColourSpace::Hsv, std::array{kRed}), std::array{kOrange});
  EXPECT_FALSE(holds(box, kBlue));
}

TEST(ColourPicking, AnotherSpaceKeepsTheColour) {
  for (const ColourSpace space : kSpaces) {
    const ColourBox box = converted(box_around(ColourSpace::Hsv, std::array{kRed}), space);
    EXPECT_TRUE(holds(box, kRed));
    EXPECT_FALSE(holds(box, kBlue));
  }
}

TEST(ColourPicking, APickMakesAClassUnlessOneHoldsTheColour) {
  std::vector<ColourClass> classes{{"blue", {ColourSpace::Rgb, {0, 250, 0}, {1, 255, 1}}}};
  EXPECT_EQ(apply_pick(classes, 0, PickMode::New, std::array{kRed}), 1);
  EXPECT_EQ(apply_pick(classes, 1, PickMode::New, std::array{kBlue}), 2);
  EXPECT_EQ(apply_pick(classes, 2, PickMode::New, std::array{kRed}), 1);
  ASSERT_EQ(classes.size(), 3);
  EXPECT_EQ(classes[1].name, "red");
  EXPECT_EQ(classes[2].name, "blue2");
}

TEST(ColourPicking, TheNumberOfClassesIsBounded) {
  std::vector<ColourClass> classes(kMaxClasses, {"black", {}});
  EXPECT_EQ(apply_pick(classes, 4, PickMode::New, std::array{kBlue}), 4);
  EXPECT_EQ(classes.size(), kMaxClasses);
  EXPECT_TRUE(holds(classes[4].box, kBlue));
}

}  // namespace
}  // namespace voxscope::ui
