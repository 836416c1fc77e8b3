#include "ui/logic/colour_picking.hpp"

#include <gtest/gtest.h>

#include <random>

namespace voxscope::ui {
namespace {

constexpr Rgba kRed{200, 30, 36, 255}, kOrange{235, 120, 20, 255}, kBlue{30, 60, 200, 255},
    kGrey{120, 120, 121, 255};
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
  for (int round = 0; round < 600; ++round) {
    const ColourSpace space = kSpaces[round % 3];
    const Rgba first = random_colour(random);
    const Rgba second = random_colour(random);
    const ColourBox picked = box_around(space, std::array{first});
    const ColourBox both = widened(picked, std::array{second});
    const ColourBox less = narrowed(both, std::array{second});
    EXPECT_TRUE(holds(picked, first) && holds(both, first) && holds(both, second));
    EXPECT_FALSE(holds(less, second));
    for (const ColourBox& box : {picked, both, less, converted(both, kSpaces[(round + 1) % 3])})
      expect_valid(box);
  }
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
