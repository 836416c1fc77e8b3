#include <list>

#include "app/sources/cameras.hpp"
#include "tests/sources/camera/pretend_camera.hpp"
#include "tests/sources/footage.hpp"
#include "tests/sources/waiting.hpp"

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

std::string grey(char value) { return std::string(64 * 48, value); }
char value_of(const FrameHandle& frame) { return static_cast<char>(*frame->view.data); }

TEST(CameraDriver, BadBuffersAndDroppedFramesLeaveGapsAndAreCounted) {
  PretendCamera camera;
  Capture capture(camera.path(), {.timeout = 60s}, Delivery::EveryFrame);
  const auto expect_frame = [&](const PretendBuffer& buffer, i64 index) {
    camera.send(buffer);
    const FrameHandle frame = capture.next();
    EXPECT_EQ(value_of(frame), buffer.bytes[0]);
    EXPECT_EQ(frame->index, index);
    EXPECT_NEAR(frame->time_s, index / 30.0, 1e-5);
  };
  camera.send({.bytes = "a partial first frame", .sequence = 6});
  expect_frame({grey('a')}, 0);
  expect_frame({.bytes = grey('b'), .sequence = 11}, 4);
  EXPECT_TRUE(capture.take_problems().empty());

  camera.send({grey('x'), V4L2_BUF_FLAG_ERROR});
  camera.send({grey('x').substr(1)});
  camera.send({.microseconds = 0});
  expect_frame({grey('c')}, 8);
  EXPECT_EQ(capture.status().dropped, 6);
  EXPECT_EQ(capture.status().captured, 3);
  const std::vector<Problem> problems = capture.take_problems();
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].text(), HasSubstr("left out"));
}

TEST(CameraDriver, AReconnectionStartsAnEpochAndKeepsTheGaps) {
  PretendCamera camera;
  Capture capture(camera.path(), {.timeout = 60s}, Delivery::Paced);
  const auto frame_of = [&](u32 sequence) {
    camera.send({.bytes = grey('a'), .sequence = sequence});
    return polled(capture);
  };
  const FrameHandle first = frame_of(0), before = frame_of(5);
  EXPECT_EQ(before->epoch, first->epoch);
  camera.set_plugged(false);
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  EXPECT_THAT(capture.status().message, HasSubstr("unplugged"));
  camera.set_plugged(true);
  const FrameHandle after = frame_of(0), last = frame_of(3);
  EXPECT_NE(after->epoch, before->epoch);
  EXPECT_EQ(after->index, 6);
  EXPECT_GT(after->time_s, before->time_s);
  EXPECT_EQ(last->index, 9);
  EXPECT_NEAR(last->time_s - after->time_s, 0.1, 1e-5);
}

TEST(CameraDriver, NumbersAndTimesRiseWhateverTheDriverCounts) {
  PretendCamera camera;
  const auto source = open_source(camera.path());
  double time_s = -1;
  for (const auto& [sequence, index] : {std::pair{0xFFFFFFFEU, 0}, {1U, 3}, {1U, 4}, {0U, 5}, {0U, 6}}) {
    camera.send({.bytes = grey('a'), .sequence = sequence, .microseconds = 0});
    const FrameHandle frame = source->read();
    EXPECT_EQ(frame->index, index);
    EXPECT_GT(frame->time_s, std::exchange(time_s, frame->time_s));
  }
}

TEST(CameraDriver, SilenceIsReportedAtTheTimeOut) {
  PretendCamera camera;
  const auto source = open_source(camera.path(), {.timeout = 200ms});
  EXPECT_ERROR(source->read(), "stalled, with no frame for 0.2 s");
  camera.send({"short"});
  EXPECT_ERROR(source->read(), "only 1 damaged");
}

TEST(CameraDriver, ARefusalToStartIsExplained) {
  EXPECT_ERROR(open_source(PretendCamera({.start_error = ENOSPC}).path()), "USB bus");
  EXPECT_ERROR(open_source(PretendCamera({.start_error = EBUSY}).path()), "busy");
  EXPECT_ERROR(open_source(PretendCamera({.pixels = {64, 48, V4L2_PIX_FMT_H264}}).path()), "no format");
}

TEST(CameraDriver, TheNodesOfAnImageProcessorPointToLibcameraOnce) {
  std::list<PretendCamera> nodes;
  std::vector<int> numbers;
  const PretendDriver ipu6{.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_IO_MC,
                           .start_error = ENOLINK};
  numbers.reserve(33);
  for (int i = 0; i < 33; ++i)
    numbers.push_back(nodes.emplace_back(i < 32 ? ipu6 : PretendDriver{}).number());
  const std::vector<CameraDevice> cameras = cameras_among(numbers);
  ASSERT_EQ(cameras.size(), 2);
  EXPECT_THAT(cameras[0].problem, HasSubstr("gst:libcamerasrc"));
  EXPECT_EQ(cameras[1].path, nodes.back().path());
  EXPECT_EQ(cameras[1].problem, "");
  EXPECT_ERROR(open_source(nodes.front().path()), "gst:libcamerasrc");
}

PretendDriver webcam(bool marks_inactive = true) {
  return {.controls = {{"Auto Exposure", 0, 3, 0, 3, {1, 3}},
                       {"Exposure Time, Absolute", 3, 2047, 250, 250, {}, 0, marks_inactive},
                       {"Brightness", 0, 255, -8193, 128},
                       {"Sharpness", 0, 255, 57343, 999}}};
}

TEST(CameraControls, ADefaultOutsideItsRangeGivesWayToTheFirstValue) {
  const PretendCamera camera(webcam());
  const auto source = open_source(camera.path());
  source->set_controls({{"brightness", 7}, {"auto_exposure", 1}});
  std::map<std::string, int> values;
  for (const CameraControl& control : source->controls()) values[control.name] = control.default_value;
  EXPECT_EQ(
      values,
      (std::map<std::string, int>{
          {"auto_exposure", 3}, {"exposure_time_absolute", 250}, {"brightness", 128}, {"sharpness", 255}}));
  source->set_controls(values);
  EXPECT_EQ(source->controls()[2].value, 128);
  EXPECT_EQ(warnings_of(*source), "");
}

TEST(CameraControls, AManualExposureUnderAnAutomaticOneIsAWarning) {
  for (const bool marks_inactive : {true, false}) {
    const PretendCamera camera(webcam(marks_inactive));
    const auto source =
        open_source(camera.path(), {.camera = {.controls = {{"exposure_time_absolute", 100}}}});
    EXPECT_THAT(warnings_of(*source), HasSubstr("also set auto_exposure=1"));
    source->set_controls({{"exposure_time_absolute", 100}, {"auto_exposure", 1}});
    EXPECT_EQ(source->controls()[1].value, 100);
    EXPECT_EQ(warnings_of(*source), "");
  }
}

}  // namespace
}  // namespace voxscope::test
