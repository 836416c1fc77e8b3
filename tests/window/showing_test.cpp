#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "app/sources/source.hpp"
#include "app/window/autoplay.hpp"
#include "gpu/scenes/scenes.hpp"
#include "tests/window/desktop.hpp"

// The window as a show: full screen, moving by itself, and sending its view on.

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

class Autoplaying : public ::testing::Test {
 protected:
  float yaw_at(std::chrono::milliseconds time, bool steered = false) {
    return autoplay_.yaw(model_, settings_, steered, true, start_ + time);
  }

  ui::Model model_{.capture = {.state = CaptureState::Playing}, .scenes = all_scenes()};
  Settings settings_{.swing = Swing::Auto};
  Autoplay autoplay_{3};
  Clock::time_point start_ = Clock::now();
};

TEST_F(Autoplaying, AReliefSwaysAndAHistogramTurns) {
  EXPECT_EQ(yaw_at(0ms), 0);
  EXPECT_NEAR(yaw_at(2500ms), 18, 0.01);
  EXPECT_NEAR(yaw_at(7500ms), -18, 0.01);
  settings_.view = View::Colours;
  EXPECT_EQ(yaw_at(8s), 0);
  EXPECT_NEAR(yaw_at(13s), 90, 0.01);
  settings_.view = View::Frame;
  EXPECT_EQ(yaw_at(14s), 0);
}

TEST_F(Autoplaying, TheViewRestsForAPauseAndYieldsToTheMouse) {
  yaw_at(0ms);
  const float before = yaw_at(1s);
  model_.capture.state = CaptureState::Paused;
  EXPECT_EQ(yaw_at(2s), before);
  model_.capture.state = CaptureState::Playing;
  EXPECT_GT(yaw_at(3s), before);
  EXPECT_EQ(yaw_at(4s, true), 0);
  EXPECT_EQ(yaw_at(5s), 0) << "it starts again from the scene's own framing";
}

TEST_F(Autoplaying, EverySceneHasItsTurnUnlessSomeoneIsAtTheWindow) {
  model_.offers_depth = true;
  EXPECT_FALSE(autoplay_.ends_scene({}, start_));
  EXPECT_FALSE(autoplay_.ends_scene(start_ + 2s, start_ + 4s));
  for (int step = 1; step <= kScenes; ++step) {
    EXPECT_TRUE(autoplay_.ends_scene(start_ + 2s, start_ + 2s + step * 3001ms));
    settings_.view = model_.view_after(settings_.view, true);
    EXPECT_EQ(settings_.view, static_cast<View>(step % kScenes));
  }
}

using Showing = DesktopTest;

TEST_F(Showing, FillsTheScreenWithoutPanelsUntilEscape) {
  open({write_discs(folder_), "--view", "frame", "--show"});
  const Size2 screen = look().size;
  EXPECT_GT(screen.width, kWindow.width);
  // The top right disc lies where the side panel would be.
  const int scale = screen.width / 480;
  EXPECT_TRUE(
      comes_to_show({scale * kRedDiscs[2].x, screen.height / 2 + scale * (kRedDiscs[2].y - 135)}, kRed));
  press({"Escape"});
  EXPECT_TRUE(eventually(
      [&] { return xdotool({"getwindowgeometry", window_}).find("960x540") != std::string::npos; }));
  xdotool({"windowfocus", "--sync", window_});
  EXPECT_EQ(quit()["window"], nlohmann::json({960, 540}));
}

TEST_F(Showing, SwaysUntilTheUserTakesTheMouse) {
  open({"--orbit", write_discs(folder_), "--no-shadows"});
  press({"h"});
  ASSERT_TRUE(eventually([&] { return !is_like(look()(955, 4), {0x16, 0x19, 0x1f, 255}, 1); }));
  const auto stays = [&] {
    const HostImage<Rgba> before = look();
    std::this_thread::sleep_for(1s);
    return look() == before;
  };
  EXPECT_TRUE(eventually([&] { return !stays(); }));
  drag({300, 300}, {300, 340});
  EXPECT_TRUE(eventually(stays));
  quit();
  EXPECT_NE(last_settings().orbit.yaw, 0) << "it stopped where it was";
  EXPECT_EQ(last_settings().swing, Swing::Auto);
}

TEST_F(Showing, CyclesThroughTheScenes) {
  const Outcome outcome = run_to_end(
      {"demo:48x27@10", "--frames", "12", "--view", "frame", "--cycle", "0.1", "--size", "160x90"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(is_3d(last_settings().view));
  EXPECT_EQ(run_to_end({"demo", "--cycle", "soon"}).status, 2);
}

TEST_F(Showing, TheViewIsRecordedAtItsOwnSize) {
  const auto recorded_size = [&](Words arguments) {
    arguments.insert(arguments.end(), {write_discs(folder_), "--defaults"});
    open(arguments);
    press({"h", "x", "x", "ctrl+r", "x", "x", "ctrl+r"});
    quit();
    const std::filesystem::path video = outputs(".mp4").at(0);
    const Size2 size = open_source(video)->info().size;
    std::filesystem::remove(video);
    return size;
  };
  EXPECT_EQ(recorded_size({}), (Size2{1920, 1080}));
  EXPECT_EQ(recorded_size({"--view", "frame"}), (Size2{1920, 1080}));
  EXPECT_EQ(recorded_size({"--record-size", "200x300"}), (Size2{200, 300}));
  EXPECT_EQ(recorded_size({"--record-size", "auto"}), kWindow);
}

TEST_F(Showing, AVirtualCameraThatCannotStartIsAnErrorAndIsNotKept) {
  const std::string file = folder_.write("video9", "no device");
  const Outcome outcome = run_to_end(
      {write_discs(folder_), "--frames", "1", "--virtual-camera", file, "--save-preset", "preset.json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("video9"));
  EXPECT_EQ(contents_of(file), "no device");
  EXPECT_THAT(contents_of(folder_ / "preset.json"), Not(HasSubstr("video9")));
  folder_.write("camera.json", R"({"version": 1, "virtual-camera": "video9"})");
  EXPECT_THAT(run_to_end({"discs.png", "--preset", "camera.json"}).err, HasSubstr("no setting"));
}

}  // namespace
}  // namespace voxscope::test
