#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <opencv2/imgcodecs.hpp>
#include <thread>

#include "app/outputs/virtual_camera.hpp"
#include "app/sources/descriptor.hpp"
#include "tests/sources/footage.hpp"

// MJPG, which the test driver does not send, and voxscope as a camera.

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;

constexpr int kWidth = 64, kHeight = 48;

class LoopbackCamera : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists("/run/bin/plug-loopback"))
      GTEST_SKIP() << "run this under scripts/with-virtual-webcam";
    ASSERT_EQ(run({"plug-loopback"}).status, 0);
  }
  void TearDown() override {
    sender_ = {};
    if (!IsSkipped()) run_script("busybox rmmod v4l2loopback");
  }

  /// Opens a camera that sends these frames over and over.
  std::unique_ptr<Source> camera_of(u32 format, std::vector<std::string> frames) {
    const auto device = std::make_shared<FileDescriptor>(open("/dev/video9", O_RDWR | O_CLOEXEC));
    v4l2_format mode{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
                     .fmt = {.pix = {.width = kWidth, .height = kHeight, .pixelformat = format}}};
    EXPECT_EQ(ioctl(device->get(), VIDIOC_S_FMT, &mode), 0);
    EXPECT_GT(write(device->get(), frames[0].data(), frames[0].size()), 0);
    sender_ = std::jthread([device, frames = std::move(frames)](const std::stop_token& stop) {
      for (std::size_t count = 0; !stop.stop_requested(); ++count) {
        const std::string& frame = frames[count % frames.size()];
        EXPECT_GT(write(device->get(), frame.data(), frame.size()), 0);
        std::this_thread::sleep_for(100ms);
      }
    });
    return open_source("camera:9", {.timeout = 60s});
  }

  cv::Mat decoded() const { return cv::imdecode(jpeg_, cv::IMREAD_COLOR); }
  std::string jpeg() const { return {jpeg_.begin(), jpeg_.end()}; }

 private:
  std::vector<u8> jpeg_ = [] {
    std::vector<u8> bytes;
    cv::imencode(".jpg", noise_picture(kWidth, kHeight, CV_8UC3), bytes);
    return bytes;
  }();
  std::jthread sender_;
};

TEST_F(LoopbackCamera, MotionJpegIsDecodedWithoutItsTornFrames) {
  const auto source = camera_of(V4L2_PIX_FMT_MJPEG, {jpeg(), jpeg(), jpeg().substr(0, jpeg().size() / 2)});
  EXPECT_EQ(source->info().camera_format, "MJPG");
  ASSERT_TRUE(eventually([&] { return difference(pixels(source->read()), decoded()) == 0; }));
  EXPECT_TRUE(eventually([&] {
    EXPECT_EQ(difference(pixels(source->read()), decoded()), 0);
    return warnings_of(*source).find("torn") != std::string::npos;
  }));
}

/// Red on the left and green on the right.
HostImage<Rgba> two_colours(Size2 size) {
  HostImage<Rgba> picture(size, {0, 200, 0, 255});
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width / 2; ++x) picture(x, y) = {220, 30, 40, 255};
  return picture;
}

TEST_F(LoopbackCamera, AVirtualCameraShowsItsPicturesToOtherPrograms) {
  ASSERT_EQ(
      run_script(
          "busybox rmmod v4l2loopback && busybox insmod /run/v4l2loopback.ko video_nr=9 exclusive_caps=1")
          .status,
      0);
  VirtualCamera camera("/dev/video9@129x72");
  EXPECT_EQ(camera.size(), (Size2{130, 72}));
  ASSERT_TRUE(eventually([] { return run_script("v4l2-ctl -d 9 --get-fmt-video | grep YUYV").status == 0; }));
  EXPECT_ERROR(VirtualCamera("/dev/video9"), "another program is sending");

  const auto source = open_source("camera:9", {.timeout = 60s});
  EXPECT_EQ(source->info().size, camera.size());
  EXPECT_EQ(off_colour(source->read(), 5, 5, {0, 0, 0}), 0);
  camera.send(two_colours(camera.size()));
  ASSERT_TRUE(eventually([&] { return off_colour(source->read(), 5, 5, {220, 30, 40}) <= 3; }));
  for (int repeat = 0; repeat < 5; ++repeat) EXPECT_LE(off_colour(source->read(), 129, 71, {0, 200, 0}), 3);

  camera.send(two_colours({200, 200}));
  ASSERT_TRUE(eventually([&] { return off_colour(source->read(), 5, 5, {0, 0, 0}) <= 3; }));
  EXPECT_LE(off_colour(source->read(), 40, 5, {220, 30, 40}), 3);
  EXPECT_EQ(camera.failure(), "");
  EXPECT_ERROR(VirtualCamera("/dev/video0"), "not a v4l2loopback device");
}

TEST_F(LoopbackCamera, AVirtualCameraWorksAgainAndAgainOnOneModule) {
  for (const std::string exclusive : {"0", "1"}) {
    ASSERT_EQ(
        run_script(
            "busybox rmmod v4l2loopback && busybox insmod /run/v4l2loopback.ko video_nr=9 exclusive_caps=" +
            exclusive)
            .status,
        0);
    for (const int width : {64, 96, 128}) {
      VirtualCamera camera("auto@" + std::to_string(width) + "x48");
      EXPECT_EQ(camera.path(), "/dev/video9");
      camera.send(two_colours(camera.size()));
      const auto source = open_source("camera:9", {.timeout = 60s});
      EXPECT_EQ(source->info().size, (Size2{width, 48}));
      ASSERT_TRUE(eventually([&] { return off_colour(source->read(), 5, 5, {220, 30, 40}) <= 3; }));
    }
  }
}

}  // namespace
}  // namespace voxscope::test
