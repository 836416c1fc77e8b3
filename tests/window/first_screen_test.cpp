#include <cstdlib>

#include "app/window/recent.hpp"
#include "app/window/window_command.hpp"
#include "gpu/segment/modes.hpp"
#include "tests/window/desktop.hpp"

// What the window chooses for a source and a scene, and what it leaves to the user.

namespace voxscope::test {
namespace {

class Suggesting : public ::testing::Test {
 protected:
  void SetUp() override { setenv("XDG_STATE_HOME", folder_.path().c_str(), 1); }

  void show(View view) {
    settings_.view = view;
    layers_.take_edits(settings_);
  }
  /// Only the source's name is looked at.
  void open(const std::string& source) { layers_.suit(settings_, situation_of(source_ = source, true)); }
  /// Closes the window and opens it again.
  void restart(const std::string& source) {
    keep_settings(settings_, layers_, source_);
    layers_ = {};
    settings_ = {};
    std::vector<Problem> problems;
    layers_.take_preset(settings_, last_settings(source, problems));
    EXPECT_TRUE(problems.empty());
    open(source);
  }

  ScratchFolder folder_;
  std::string source_;
  Settings settings_;
  SettingLayers layers_;
};

TEST_F(Suggesting, ACameraOpensMirroredAndAFileAfterItDoesNot) {
  for (int run = 0; run < 2; ++run) {
    open("camera:0");
    EXPECT_EQ(settings_.segments.mode,
              installed_models_folder() ? SegmentMode::People : SegmentMode::Foreground);
    EXPECT_EQ(settings_.view, View::Figures);
    EXPECT_EQ(settings_.swing, Swing::Sway);
    EXPECT_TRUE(settings_.input.mirror);
    EXPECT_FALSE(settings_.window.drawer);
    restart("clip.mp4");
    EXPECT_EQ(settings_, Settings{});
  }
}

TEST_F(Suggesting, WhatTheUserHasChangedStays) {
  layers_.take_flags(settings_, {{"view", {"relief"}}});
  open("camera:0");
  settings_.input.mirror = false;
  for (const char* source : {"camera:0", "clip.mp4", "camera:0"}) {
    restart(source);
    EXPECT_EQ(settings_.view, View::Relief);
    EXPECT_FALSE(settings_.input.mirror);
  }
  EXPECT_TRUE(info_of(settings_.segments.mode).seeks_people);
}

TEST_F(Suggesting, WithoutTheModelsACameraOpensInTheForeground) {
  layers_.suit(settings_, {.in_window = true, .is_live = true});
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Foreground);
  layers_.take_flags(settings_, {{"models", {"folder"}}});
  EXPECT_EQ(settings_.segments.mode, SegmentMode::People);
}

TEST_F(Suggesting, WithoutAGpuACameraTakesFewerCubesUnlessTheyAreChosen) {
  layers_.suit(settings_, {.in_window = true, .is_live = true, .is_on_cpu = true});
  EXPECT_EQ(settings_.cubes, 128);
  layers_.take_flags(settings_, {{"cubes", {"300"}}});
  EXPECT_EQ(settings_.cubes, 300);
  settings_.cubes.reset();
  layers_.take_edits(settings_);
  EXPECT_EQ(settings_.cubes, 128);
}

TEST_F(Suggesting, WhatEachReleaseStoredOpensWhole) {
  for (const std::filesystem::path release : {"tests/compatibility/0.2.0", "tests/compatibility/0.3.0"}) {
    std::filesystem::remove_all(folder_ / "voxscope");
    std::filesystem::copy(release, folder_ / "voxscope");
    std::vector<Problem> problems;
    layers_ = {};
    settings_ = {};
    layers_.take_preset(settings_, last_settings("demo:64x36", problems));
    open("demo:64x36");
    Preset stored = load_preset(release / "last-settings.json");
    stored.window.drawer = false;  // 0.2.0 had no drawer, and the demo opens without it.
    EXPECT_EQ(preset_text(settings_), preset_text(stored));
    EXPECT_TRUE(problems.empty());
    restart("clip.mp4");
    EXPECT_EQ(read_recent(recent_file(), "sources"), std::vector<std::string>{"/tmp/footage/board.png"});
  }
  // The window had chosen the figures and the class, and the user the rest.
  EXPECT_EQ(std::tuple(settings_.view, settings_.side_view, settings_.segments.open),
            std::tuple(View::Relief, View::Mask, 2));
  EXPECT_TRUE(settings_.segments.classes.empty());
}

TEST_F(Suggesting, AnEditOutlastsWhatSuitsTheSourceAndAPresetLiesBetween) {
  open("camera:0");
  layers_.take_preset(settings_, parse_preset(R"({"version": 1, "orbit": "turn", "open": 2})", "look"));
  layers_.take_flags(settings_, {{"open", {"3"}}});
  EXPECT_EQ(std::tuple(settings_.view, settings_.swing, settings_.segments.open),
            std::tuple(View::Figures, Swing::Turn, 3));
  open("clip.mp4");
  EXPECT_EQ(settings_, (Settings{.segments = {.open = 3}, .swing = Swing::Turn}));
}

TEST_F(Suggesting, TheDancerOpensAsABodyWithoutTheModels) {
  for (const bool in_window : {false, true}) {
    Situation situation = situation_of("demo:dancer", in_window);
    situation.has_models = false;
    layers_.suit(settings_, situation);
    EXPECT_EQ(settings_.view, View::Figures);
    EXPECT_EQ(settings_.segments.mode, SegmentMode::People);
  }
}

TEST_F(Suggesting, AScanIsNotMirroredUnlessTheUserAsks) {
  layers_.take_flags(settings_, {{"view", {"world"}}});
  open("camera:2");
  EXPECT_FALSE(settings_.input.mirror);
  layers_.take_flags(settings_, {{"mirror", {"true"}}});
  EXPECT_TRUE(settings_.input.mirror);
}

TEST_F(Suggesting, ACameraAfterADepthSourceOpensOnFigures) {
  layers_.suit(settings_, {.in_window = true, .has_depth = true});
  EXPECT_EQ(settings_.view, View::Points);
  source_ = "demo:room";
  restart("camera:0");
  EXPECT_EQ(settings_.view, View::Figures);
}

TEST_F(Suggesting, ScenesOfObjectsDoNotOpenOnRegions) {
  layers_.take_flags(settings_, {{"segment", {"regions"}}});
  open("clip.mp4");
  show(View::Trails);
  EXPECT_EQ(settings_.segments.mode, SegmentMode::Motion);
  layers_.suit(settings_, {.in_window = true, .is_still = true});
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

TEST_F(FirstScreen, APresetDoesNotMirrorALiveSourceByBeingSilent) {
  // The preset is saved before the source is opened.
  folder_.write("p.json", R"({"version": 1, "open": 2})");
  run_to_end({"gst:absent", "--frames", "1", "--preset", "p.json", "--save-preset", "silent.json"});
  EXPECT_FALSE(load_preset(folder_ / "silent.json").input.mirror);
  run_to_end({"gst:absent", "--frames", "1", "--defaults", "--save-preset", "none.json"});
  EXPECT_TRUE(load_preset(folder_ / "none.json").input.mirror);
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
