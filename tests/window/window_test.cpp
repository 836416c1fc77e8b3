#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "tests/window/desktop.hpp"

// The real program in a real window.

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;
using Window = DesktopTest;

constexpr Vec2i kInScene{150, 200};

/// Pixels of a clear red, which nothing in the theme has.
std::ptrdiff_t red_pixels(const HostImage<Rgba>& picture, Rect area) {
  std::ptrdiff_t count = 0;
  for (int y = area.top; y < area.bottom(); ++y) {
    count += std::count_if(&picture(area.left, y), &picture(area.left, y) + area.width, [](Rgba pixel) {
      return pixel.red > 80 && pixel.red > 2.5 * std::max(pixel.green, pixel.blue);
    });
  }
  return count;
}

TEST_F(Window, ShowsTheSceneBesideThePicture) {
  const Outcome outcome =
      run_to_end({write_discs(folder_), "--frames", "1", "--screenshot", "window.png", "--size", "1280x720"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const HostImage<Rgba> picture = read_picture(folder_ / "window.png");
  ASSERT_EQ(picture.size, (Size2{1280, 720}));
  EXPECT_GT(red_pixels(picture, {0, 84, 550, 420}), 1000);
  EXPECT_GT(red_pixels(picture, {570, 84, 380, 420}), 1000);
  EXPECT_EQ(red_pixels(picture, {960, 0, 320, 720}), 0);
}

TEST_F(Window, ScalesForDenseScreens) {
  const Outcome outcome = run_to_end({write_discs(folder_), "--frames", "1", "--view", "frame",
                                      "--screenshot", "window.png", "--size", "1920x1100"},
                                     {"VOXSCOPE_UI_SCALE=2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const HostImage<Rgba> picture = read_picture(folder_ / "window.png");
  EXPECT_GT(red_pixels(picture, {0, 0, 1270, 1100}), 4000);
  EXPECT_EQ(red_pixels(picture, {1920 - 2 * 324, 0, 2 * 324, 1100}), 0) << "the side panel is twice as wide";
}

TEST_F(Window, ClosesAfterTheFramesAskedFor) {
  const Outcome outcome = run_to_end({"demo:160x90", "--frames", "7"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto stats = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(stats["frames"], 7);
  EXPECT_EQ(stats["dropped"], 0);
  EXPECT_GE(stats["latency_ms"], stats["work_ms"]);
  EXPECT_GT(stats["stages_us"]["raycast"], 0);
}

TEST_F(Window, OrbitsPansAndZooms) {
  open({write_discs(folder_)});
  drag(kInScene, {kInScene.x + 100, kInScene.y + 40});
  drag({kInScene.x, kInScene.y + 60}, {kInScene.x + 40, kInScene.y + 60}, 3);
  xdotool({"click", "--repeat", "2", "--delay", "50", "4"});
  quit();
  const Orbit orbit = last_settings().orbit;
  EXPECT_NEAR(orbit.yaw, -30, 0.5);
  EXPECT_NEAR(orbit.pitch, 12, 0.5);
  EXPECT_NE(orbit.pan, Vec3f{});
  EXPECT_GT(orbit.zoom, 1);
}

TEST_F(Window, ResetsTheView) {
  open({write_discs(folder_), "--yaw", "40", "--zoom", "3"});
  press({"r"});
  quit();
  EXPECT_EQ(last_settings().orbit, Orbit{});
}

TEST_F(Window, PausesStepsAndSeeks) {
  std::string frames;
  for (int frame = 0; frame < 20; ++frame) frames.append(16 * 9, static_cast<char>(12 * frame));
  folder_.write("ramp.raw", frames);
  open({"ramp.raw", "--raw", "16x9:u8", "--view", "frame"});
  const auto shows_frame = [&](int frame) {
    const auto grey = static_cast<u8>(12 * frame);
    return title_comes_to_have("paused at frame " + std::to_string(frame) + ")") &&
           eventually([&] { return look()(300, 200) == Rgba{grey, grey, grey, 255}; });
  };
  press({"space", "Home"});
  EXPECT_TRUE(shows_frame(0));
  press({"Right", "Right", "shift+Right"});
  EXPECT_TRUE(shows_frame(12));
  press({"Left"});
  EXPECT_TRUE(shows_frame(11));
  press({"space"});
  EXPECT_TRUE(title_comes_to_have("ramp.raw - voxscope"));
  quit();
}

TEST_F(Window, SurvivesResizingAndMinimising) {
  open({write_discs(folder_), "--view", "frame"});
  press({"h"});
  for (const auto& [width, height] : {std::pair{"1", "1"}, {"700", "30"}, {"641", "361"}, {"1440", "810"}}) {
    xdotool({"windowsize", window_, width, height});
    press({"1", "h", "h", std::to_string(kScenes + 1)});
  }
  EXPECT_TRUE(comes_to_show({3 * kRedDiscs[2].x, 3 * kRedDiscs[2].y}, kRed));
  set_minimised(true);
  std::this_thread::sleep_for(std::chrono::milliseconds(600));
  set_minimised(false);
  EXPECT_TRUE(comes_to_show({3 * kBlueDiscs[1].x, 3 * kBlueDiscs[1].y}, kBlue));
  EXPECT_EQ(quit()["window"], nlohmann::json({1440, 810}));
}

TEST_F(Window, RestoresItsLastSettings) {
  open({write_discs(folder_), "--tolerance", "9"});
  press({"2", "o", "m"});
  quit();
  ASSERT_EQ(run_to_end({"discs.png", "--frames", "1", "--merge", "3"}).status, 0);
  const Settings settings = last_settings();
  EXPECT_EQ(settings.view, View::Colours);
  EXPECT_TRUE(settings.outlines && settings.input.mirror);
  EXPECT_EQ(settings.segments.tolerance, 9);
  EXPECT_EQ(settings.segments.merge, 3);
}

TEST_F(Window, DrawsEveryPanelWithEveryView) {
  open({"demo:96x54", "--class", "red=hsv:170-8,120-255,40-255", "--trail-length", "16", "--bins", "32"});
  for (int view = 1; view <= kScenes + 1; ++view)
    press({std::to_string(view), "F3", "F6", "F4", "F7", "F5", "F9", "F2", "F8", "v", "F1", "x"});
  quit();
  EXPECT_FALSE(is_3d(last_settings().view));
}

using Fallback = DesktopTest;

TEST_F(Fallback, WithoutADisplayPointsToRender) {
  const Outcome outcome = run_voxscope({"demo"}, {"DISPLAY", "WAYLAND_DISPLAY"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("voxscope render"));
}

TEST_F(Fallback, WithoutAGpuUsesTheCpuAndSaysWhy) {
  const Outcome outcome = run_to_end({"demo:160x90", "--frames", "2"}, {"CUDA_VISIBLE_DEVICES="});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto stats = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(stats["backend"], "cpu");
  EXPECT_NE(stats["fallback_reason"], "");
  EXPECT_THAT(outcome.err, HasSubstr(stats["fallback_reason"].get<std::string>()));
  EXPECT_EQ(run_to_end({"demo", "--backend", "cuda"}, {"CUDA_VISIBLE_DEVICES="}).status, 1);
}

TEST_F(Fallback, WithoutOpenGlShowsAPlainWindow) {
  const Outcome outcome = run_to_end({write_discs(folder_), "--frames", "1", "--screenshot", "plain.png"},
                                     {"MESA_GL_VERSION_OVERRIDE=2.1"});
  if (outcome.out.find("NVIDIA") != std::string::npos)
    GTEST_SKIP() << "only Mesa can be told to offer an old OpenGL";
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("OpenGL 3.3 is not available"));
  EXPECT_GT(red_pixels(read_picture(folder_ / "plain.png"), whole(kWindow)), 1000);
}

TEST_F(Fallback, ASourceThatCannotBeReadIsAnError) {
  folder_.write("empty.vox", "");
  for (const char* source : {"missing.mp4", "empty.vox"}) {
    const Outcome outcome = run_to_end({source});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(source));
  }
}

}  // namespace
}  // namespace voxscope::test
