#include "tests/window/desktop.hpp"

// The menus and the side panels, by mouse and keys.

namespace voxscope::test {
namespace {

constexpr Vec2i kSettingsMenu{120, 22}, kFlatViewList{60, 64};
constexpr Vec2i kRgb{800, 245}, kHsv{852, 245}, kHueLow{845, 274}, kValueLow{845, 410};
constexpr Rgba kMenu{0x1d, 0x21, 0x29, 255};

class Panels : public DesktopTest {
 protected:
  /// Shows the class in the Segments panel, with the colour tool in hand.
  void open_class() {
    open({write_discs(folder_), "--view", "frame", "--class", "red=hsv:170-6,120-255,40-200"});
    press({"F7", "c"});
  }
  bool comes_to_be(Vec2i at, Rgba colour, bool wanted) const {
    return eventually([&] { return is_like(look()(at.x, at.y), colour, 2) == wanted; });
  }
  ColourBox box_on_quitting() {
    quit();
    return last_settings().segments.classes.at(0).box;
  }
};

TEST_F(Panels, EscapeClosesMenusAndLists) {
  open({write_discs(folder_), "--view", "frame"});
  for (const auto& [opener, inside] :
       {std::pair{kSettingsMenu, Vec2i{300, 112}}, {kFlatViewList, {110, 150}}}) {
    click(opener);
    ASSERT_TRUE(comes_to_be(inside, kMenu, true));
    press({"Escape"});
    EXPECT_TRUE(comes_to_be(inside, kMenu, false));
  }
  quit();
}

TEST_F(Panels, TheEndsOfARangeAreTyped) {
  open_class();
  const auto type_into = [&](Vec2i box, const std::string& text) {
    click(box);
    ASSERT_TRUE(eventually([&] { return takes_keys({box.x, box.y - 14, 20, 14}); }));
    xdotool({"type", "--delay", "50", text});
    press({"Return"});
  };
  type_into(kHueLow, "165");
  type_into(kValueLow, "210");
  EXPECT_EQ(box_on_quitting(), (ColourBox{ColourSpace::Hsv, {165, 120, 210}, {6, 255, 255}}));
}

TEST_F(Panels, AClassKeepsItsRangesThroughAnotherSpace) {
  open_class();
  click(kRgb);
  ASSERT_TRUE(comes_to_be({kRgb.x, kRgb.y - 9}, {0x3a, 0x42, 0x51, 255}, true)) << "RGB is chosen";
  click(kHsv);
  EXPECT_EQ(box_on_quitting(), (ColourBox{ColourSpace::Hsv, {170, 120, 40}, {6, 255, 200}}));
}

TEST_F(Panels, TheMaskShowsDarkSegmentsInWhite) {
  open({write_discs(folder_), "--view", "segments", "--class", "blue=hsv:100-130,120-255,40-255"});
  press({"h", "v"});
  EXPECT_TRUE(comes_to_be({2 * kBlueDiscs[1].x, 2 * kBlueDiscs[1].y}, {255, 255, 255, 255}, true));
  EXPECT_TRUE(comes_to_be({2 * kRedDiscs[2].x, 2 * kRedDiscs[2].y}, {0, 0, 0, 255}, true));
  quit();
  EXPECT_EQ(last_settings().view, View::Mask);
}

TEST_F(Panels, TheScaleIsChosenInTheMenuAndKept) {
  constexpr Vec2i kScaleList{300, 148}, kFirstScale{355, 181}, kOneAndAHalf{300, 284},
      kLogoWhenLarger{40, 42};
  constexpr Rgba kPanel{0x16, 0x19, 0x1f, 255};
  open({write_discs(folder_), "--view", "frame"});
  ASSERT_TRUE(comes_to_be(kLogoWhenLarger, kPanel, true));
  click(kSettingsMenu);
  ASSERT_TRUE(comes_to_be(kFirstScale, kMenu, true));
  click(kScaleList);
  ASSERT_TRUE(comes_to_be(kFirstScale, kMenu, false));
  click(kOneAndAHalf);
  EXPECT_TRUE(comes_to_be(kLogoWhenLarger, kPanel, false));
  quit();
  EXPECT_EQ(last_settings().window.scale, 1.5);
}

}  // namespace
}  // namespace voxscope::test
