#include <cstdlib>

#include "app/window/suggestions.hpp"
#include "tests/window/desktop.hpp"

// What the window chooses for a source and a scene, and what it leaves to the user.

namespace voxscope::test {
namespace {

class Suggesting : public ::testing::Test {
 protected:
  void SetUp() override { setenv("XDG_STATE_HOME", folder_.path().c_str(), 1); }

  void show(View view) {
    settings_.view = view;
    suggestions_.follow(settings_);
  }
  /// Closes the window and opens it again. Only the source's name is looked at.
  void restart(const std::string& source) {
    suggestions_.keep(settings_);
    suggestions_ = {};
    suggestions_.restore(settings_);
    suggestions_.open(settings_, source);
  }

  ScratchFolder folder_;
  Settings settings_;
  Suggestions suggestions_;
};

TEST_F(Suggesting, ACameraOpensMirroredAndAFileAfterItDoesNot) {
  for (int run = 0; run < 2; ++run) {
    suggestions_.open(settings_, "camera:0");
    EXPECT_EQ(settings_.segments.mode, SegmentMode::Foreground);
    EXPECT_EQ(settings_.view, View::Figures);
    EXPECT_EQ(settings_.swing, Swing::Sway);
    EXPECT_TRUE(settings_.input.mirror);
    EXPECT_FALSE(settings_.window.drawer);
    restart("clip.mp4");
    EXPECT_EQ(settings_, Settings{});
  }
}

TEST_F(Suggesting, WhatTheUserHasChangedStays) {
  suggestions_.leave_alone("view");
  suggestions_.open(settings_, "camera:0");
  settings_.input.mirror = false;
  for (const char* source : {"camera:0", "clip.mp4", "camera:0"}) {
    restart(source);
    EXPECT_EQ(settings_.view, View::Relief);
    EXPECT_FALSE(settings_.input.mirror);
  }
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Foreground);
}

TEST_F(Suggesting, TheLastSettingsOfAnEarlierVersionOpenWhole) {
  suggestions_.restore(settings_);
  suggestions_.open(settings_, "camera:0");
  EXPECT_EQ(settings_, Settings{});
}

TEST_F(Suggesting, ScenesOfObjectsDoNotOpenOnRegions) {
  suggestions_.leave_all_alone(settings_);
  suggestions_.open(settings_, "clip.mp4");
  show(View::Trails);
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Motion);
  suggestions_.open(settings_, "coins.png", true);
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Threshold);
  show(View::Relief);
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Regions);
  settings_.segments.mode = SegmentMode::Motion;
  show(View::Trails);
  show(View::Relief);
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Motion) << "the user chose it";
}

using FirstScreen = DesktopTest;

TEST_F(FirstScreen, TheDemoFindsItsBalls) {
  const Outcome outcome = run_to_end({"demo:160x90", "--frames", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["segments"], 7);
  ASSERT_EQ(run_to_end({write_discs(folder_), "--frames", "1"}).status, 0);
  EXPECT_EQ(last_settings(), Settings{});
}

TEST_F(FirstScreen, TrailsTakeRegionsOnlyIfAsked) {
  folder_.write("clip.raw", std::string(16 * 9 * 4, 'a'));
  Words words{"clip.raw", "--raw", "16x9:u8", "--frames", "2", "--view", "trails"};
  ASSERT_EQ(run_to_end(words).status, 0);
  EXPECT_EQ(last_settings().segments.mode, SegmentMode::Motion);
  words.insert(words.end(), {"--segment", "regions"});
  ASSERT_EQ(run_to_end(words).status, 0);
  EXPECT_EQ(last_settings().segments.mode, SegmentMode::Regions);
}

}  // namespace
}  // namespace voxscope::test
