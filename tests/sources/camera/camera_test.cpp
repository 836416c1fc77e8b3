#include <unistd.h>

#include <fstream>

#include "app/sources/cameras.hpp"
#include "tests/sources/waiting.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

const SourceOptions kSmall{.camera = {.size = {320, 180}}, .timeout = 30s};

class Camera : public ::testing::Test {
 protected:
  // These tests unplug the camera and change its controls, so they keep away from real ones.
  void SetUp() override {
    if (!std::filesystem::exists("/run/bin/plug-webcam"))
      GTEST_SKIP() << "run this under scripts/with-virtual-webcam";
    ASSERT_TRUE(replug());
  }

  static bool replug() {
    return eventually([] { return run_script("busybox rmmod vivid && plug-webcam").status == 0; });
  }
  static void set(const std::string& control) { ASSERT_EQ(run({"v4l2-ctl", "-c", control}).status, 0); }
};

/// The bar under this eighth of the width, as bits for red, green and blue.
int bar_colour(const FrameHandle& frame, int bar) {
  const FrameView& view = frame->view;
  const std::byte* pixel =
      view.data + (view.size.height - 5) * view.pitch + 3 * ((2 * bar + 1) * view.size.width / 16);
  const auto lit = [&](int channel) { return static_cast<int>(pixel[channel]) > 100 ? 1 << channel : 0; };
  return lit(0) | lit(1) | lit(2);
}

int control_value(const Capture& capture, const std::string& name) {
  for (const CameraControl& control : capture.status().controls)
    if (control.name == name) return control.value;
  return -1;
}

TEST_F(Camera, IsListedWithItsModesAndWithoutItsMetadataNode) {
  const std::vector<CameraDevice> cameras = list_cameras();
  ASSERT_EQ(cameras.size(), 1);
  EXPECT_EQ(cameras[0].name, "vivid");
  EXPECT_EQ(default_source(), "/dev/video0");
  EXPECT_TRUE(std::ranges::any_of(cameras[0].modes, [](const CameraMode& mode) {
    return mode.format == "YUYV" && mode.size == Size2{1280, 720} && std::ranges::count(mode.rates, 10) == 1;
  }));
  EXPECT_ERROR(open_source("/dev/video1"), "carries no pictures");
  EXPECT_ERROR(open_source("camera:7"), "/dev/video7: there is no such camera");
}

TEST_F(Camera, ShowsTheColourBarsInEachFormat) {
  for (const char* format : {"", "UYVY", "BGR3", "RGB3", "NV12", "NV21", "YU12", "YV12", "BA81", "GBRG"}) {
    SourceOptions options = kSmall;
    options.camera.format = format;
    const auto source = open_source("camera:0", options);
    const FrameHandle frame = source->read();
    ASSERT_EQ(frame->view.size, kSmall.camera.size) << format;
    int bar = 0;
    for (const int colour : {7, 6, 3, 2, 5, 4, 1, 0}) EXPECT_EQ(bar_colour(frame, bar++), colour) << format;
    EXPECT_GT(source->read()->time_s, frame->time_s);
    EXPECT_TRUE(source->take_problems().empty()) << format;
  }
}

TEST_F(Camera, GreyKeepsItsDepth) {
  for (const auto& [name, format] : {std::pair{"GREY", PixelFormat::Grey8}, {"Y16", PixelFormat::Grey16}}) {
    SourceOptions options = kSmall;
    options.camera.format = name;
    const FrameHandle frame = open_source("camera:0", options)->read();
    ASSERT_EQ(frame->view.format, format);
    ASSERT_EQ(frame->view.size, kSmall.camera.size);
    const std::byte* last_row = frame->view.data + 179 * frame->view.pitch;
    EXPECT_GT(static_cast<int>(last_row[1]), 150);
    EXPECT_LT(static_cast<int>(last_row[frame->view.pitch - 1]), 30);
  }
}

TEST_F(Camera, SaysWhatWasGranted) {
  const auto source =
      open_source("camera:0", {.camera = {{600, 350}, 500, "MJPG", {{"zoom", 1}, {"hue", 9999}}}});
  EXPECT_EQ(source->info().size, (Size2{640, 360}));
  std::string warnings;
  for (const Problem& problem : source->take_problems()) warnings += problem.text();
  for (const char* text :
       {"asked for 600x350, granted 640x360", "asked for 500 fps", "asked for MJPG, granted YUYV",
        "no control \"zoom\"", "hue takes -128 to 128, not 9999"})
    EXPECT_THAT(warnings, HasSubstr(text));
}

TEST_F(Camera, TakesNewControlsAndModesWhilePlaying) {
  Capture capture("camera:0", kSmall, Delivery::Paced);
  ASSERT_TRUE(eventually([&] { return capture.status().dropped >= 3; }));
  EXPECT_GE(polled(capture)->index, 3);

  CameraSettings settings = kSmall.camera;
  settings.controls["horizontal_flip"] = 1;
  EXPECT_FALSE(exposure_is_locked(capture.status().controls));
  lock_exposure(capture.status().controls, true, settings.controls);
  capture.set_camera(settings);
  EXPECT_TRUE(eventually([&] { return bar_colour(polled(capture), 0) == 0; }));
  EXPECT_EQ(control_value(capture, "horizontal_flip"), 1);
  EXPECT_TRUE(exposure_is_locked(capture.status().controls));

  settings.size = {640, 360};
  settings.rate = 10;
  capture.set_camera(settings);
  EXPECT_TRUE(eventually([&] { return polled(capture)->view.size == settings.size; }));
  EXPECT_EQ(capture.status().info.fps, 10);
}

TEST_F(Camera, BusyIsNamedAndWaitedFor) {
  auto other = open_source("camera:0", kSmall);
  ASSERT_TRUE(other->read());
  Capture capture("camera:0", kSmall, Delivery::Paced);
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  EXPECT_THAT(capture.status().message, HasSubstr("busy"));
  EXPECT_TRUE(other->read());
  other.reset();
  EXPECT_EQ(bar_colour(polled(capture), 0), 7);
}

TEST_F(Camera, ForbiddenIsNamed) {
  constexpr uid_t kNobody = 65534;
  ASSERT_EQ(seteuid(kNobody), 0);
  EXPECT_ERROR(open_source("camera:0"), "video group");
  const std::vector<CameraDevice> cameras = list_cameras();
  ASSERT_EQ(seteuid(0), 0);
  EXPECT_THAT(cameras.at(0).problem, HasSubstr("permission denied"));
}

TEST_F(Camera, AStallIsNamedAndOutlived) {
  SourceOptions options = kSmall;
  options.timeout = 3s;
  Capture capture("camera:0", options, Delivery::Paced);
  const FrameHandle before = polled(capture);
  set("percentage_of_dropped_buffers=100");
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  EXPECT_THAT(capture.status().message, HasSubstr("stalled"));
  capture.poll();
  set("percentage_of_dropped_buffers=0");
  EXPECT_NE(polled(capture)->epoch, before->epoch);
}

TEST_F(Camera, TheWindowWaitsForOneAndReconnectsAfterUnplugging) {
  ASSERT_EQ(run_script("busybox rmmod vivid").status, 0);
  Capture capture("camera:0", kSmall, Delivery::Paced);
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  ASSERT_EQ(run_script("plug-webcam").status, 0);
  const FrameHandle before = polled(capture);
  capture.take_problems();
  {
    // The driver plugs itself in again once its last handle is closed.
    const std::ifstream handle("/dev/video0");
    set("disconnect=1");
    ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
    EXPECT_THAT(capture.take_problems().at(0).text(), HasSubstr("unplugged"));
    capture.poll();
  }
  const FrameHandle after = polled(capture);
  EXPECT_NE(after->epoch, before->epoch);
  EXPECT_GT(after->index, before->index);
  EXPECT_GT(after->time_s, before->time_s);
}

TEST_F(Camera, TheProgramListsItAndKeepsItsRowsWhenItVanishes) {
  EXPECT_THAT(run_voxscope({"sources"}).out, HasSubstr("vivid"));
  Process analyze(
      {built_file("voxscope"), "analyze", "camera:0", "--camera-size", "320x180", "--range", "100:255"});
  const auto has_rows = [&] { return std::ranges::count(analyze.out(), '\n') > 3; };
  // Under emulation, loading the program's libraries alone can take most of one wait.
  ASSERT_TRUE(eventually(has_rows) || eventually(has_rows)) << analyze.err();
  set("disconnect=1");
  const Outcome outcome = analyze.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("unplugged"));
  EXPECT_TRUE(outcome.out.ends_with('\n'));
}

}  // namespace
}  // namespace voxscope::test
