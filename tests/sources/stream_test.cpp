#include <opencv2/imgcodecs.hpp>

#include "tests/sources/footage.hpp"
#include "tests/sources/loopback_server.hpp"
#include "tests/sources/waiting.hpp"

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::Not;
using Reply = LoopbackServer::Reply;
using enum LoopbackServer::Then;

const std::string kRefusal = "HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"a\"\r\n\r\n";

std::vector<u8> encoded(const cv::Mat& picture) {
  std::vector<u8> jpeg;
  cv::imencode(".jpg", picture, jpeg);
  return jpeg;
}

/// Motion JPEG as IP cameras send it. By default 20 flat grey frames, of 0, 10, 20 and so on.
std::string motion_jpeg(std::vector<std::vector<u8>> frames = {}) {
  for (int i = 0, count = frames.empty() ? 20 : 0; i < count; ++i)
    frames.push_back(encoded(cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(10 * i))));
  std::string bytes = "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n";
  for (const std::vector<u8>& jpeg : frames) {
    bytes += "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size()) +
             "\r\n\r\n" + std::string(jpeg.begin(), jpeg.end()) + "\r\n";
  }
  return bytes;
}

std::string file_header(std::size_t length) {
  return "HTTP/1.0 200 OK\r\nContent-Length: " + std::to_string(length) + "\r\n\r\n";
}

TEST(Stream, HeadlessReconnectsAndFailsOnceTheServerStaysAway) {
  const LoopbackServer server(
      [](const std::string&, int count) { return Reply{count < 2 ? motion_jpeg() : ""}; });
  Capture capture(server.url(), {}, Delivery::EveryFrame);
  EXPECT_TRUE(capture.wait_until_open()->endless);
  double time_s = -1;
  Stamp epoch = 0;
  for (int i = 0; i < 40; ++i) {
    const FrameHandle frame = capture.next();
    const int grey = i % 20 * 10;
    EXPECT_EQ(frame->index, i);
    EXPECT_EQ(std::exchange(epoch, frame->epoch) != frame->epoch, i % 20 == 0);
    EXPECT_GT(frame->time_s, std::exchange(time_s, frame->time_s));
    EXPECT_LE(off_colour(frame, 5, 5, {grey, grey, grey}), 2) << i;
  }
  EXPECT_ERROR(capture.next(), "cannot read the stream");
  EXPECT_THAT(capture.take_problems().at(0).text(), HasSubstr("closed the stream"));
}

TEST(Stream, MotionJpegHasAWebcamsPixelsOnEitherBackendAndGoesOnAfterATornFrame) {
  const std::vector<u8> jpeg = encoded(noise_picture(64, 48, CV_8UC3));
  std::vector frames(20, jpeg);
  frames[3].resize(jpeg.size() / 2);
  const LoopbackServer server([&](const std::string&, int) { return Reply{motion_jpeg(frames)}; });
  for (const bool pin : {false, true}) {
    const auto source = open_source(server.url(), {.pin = pin});
    int whole = 0;
    for (int i = 0; i < 10; ++i) {
      const FrameHandle frame = source->read();
      if (frame->view.is_plain() && difference(pixels(frame), cv::imdecode(jpeg, cv::IMREAD_COLOR)) == 0)
        ++whole;
    }
    EXPECT_GE(whole, 9);
  }
}

TEST(Stream, TheWindowWaitsForTheServerAndGetsTheNewestFrame) {
  std::atomic<bool> up = false;
  const LoopbackServer server(
      [&](const std::string&, int) { return up ? Reply{motion_jpeg(), FallSilent} : Reply{}; });
  Capture capture(server.url(), {.timeout = 60s}, Delivery::Paced);
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  up = true;
  ASSERT_TRUE(eventually([&] { return capture.status().captured == 20; }));
  EXPECT_EQ(capture.poll()->index, 19);
  EXPECT_EQ(capture.status().dropped, 19);
}

TEST(Stream, OpeningAndReadingTimeOut) {
  const LoopbackServer silent([](const std::string&, int) { return Reply{"", FallSilent}; });
  for (const char* scheme : {"http://", "rtsp://"})
    EXPECT_ERROR(open_source(silent.url(scheme), {.timeout = 200ms}), "timed out after 0.2 s");
  const LoopbackServer stalling([](const std::string&, int) { return Reply{motion_jpeg(), FallSilent}; });
  const auto source = open_source(stalling.url(), {.timeout = 1500ms});
  EXPECT_ERROR(frames_of(*source), "timed out");
}

TEST(Stream, QuittingHangsUpOnASilentServer) {
  std::atomic<bool> asked = false;
  // It serves nobody else until its first caller has gone.
  const LoopbackServer server([&](const std::string&, int count) {
    asked = true;
    return count == 0 ? Reply{"", TakeNextRequest} : Reply{motion_jpeg()};
  });
  {
    const Capture capture(server.url(), {.timeout = 1h}, Delivery::Paced);
    ASSERT_TRUE(eventually([&] { return asked.load(); }));
    EXPECT_EQ(capture.status().state, CaptureState::Opening);
  }
  EXPECT_TRUE(open_source(server.url(), {.timeout = 60s})->read());
}

TEST(Stream, ThePasswordIsSentButNeverShown) {
  const LoopbackServer server([](const std::string& request, int) {
    const bool known = request.find("Basic YW5uOnNlc2FtZQ==") != std::string::npos;  // ann:sesame
    return Reply{known ? motion_jpeg() : kRefusal};
  });
  EXPECT_EQ(open_source(server.url("http://ann:sesame@"))->info().name, server.url("http://ann:***@"));

  ::testing::internal::CaptureStderr();
  Capture capture(server.url("http://ann:barley@"), {}, Delivery::Paced);
  EXPECT_TRUE(reaches(capture, CaptureState::Reconnecting));
  const std::string shown = ::testing::internal::GetCapturedStderr() + capture.status().info.name +
                            capture.status().message + capture.take_problems().at(0).text();
  EXPECT_THAT(shown, HasSubstr("check the user name and password"));
  EXPECT_THAT(shown, Not(HasSubstr("barley")));
}

TEST(Stream, DisplayNamesHidePasswordsWhereverCamerasPutThem) {
  EXPECT_EQ(display_name("rtsp://ann:p@ss/w:rd@cam.invalid:554/1"), "rtsp://ann:***@cam.invalid:554/1");
  EXPECT_EQ(display_name("http://cam.invalid/v?user=ann&pwd=a=b&size=2"),
            "http://cam.invalid/v?user=ann&pwd=***&size=2");
  EXPECT_EQ(display_name("rtsp://cam.invalid/user=ann_password=x_channel=1"),
            "rtsp://cam.invalid/user=ann_password=***");
  EXPECT_EQ(display_name("rtsp:/ann:x@cam.invalid"), "rtsp:/ann:***@cam.invalid");
  for (const char* plain : {"http://cam.invalid:80/a?b=c", "take:1@2x pass=3.mp4"})
    EXPECT_EQ(display_name(plain), plain);
}

TEST(Stream, AFileOnASimpleServerIsReadOnceAndWhole) {
  SKIP_UNLESS_WORKS("ffmpeg -version");
  const ScratchFolder folder;
  for (const std::string name : {"index last.mp4", "a.mkv"}) {
    const std::string bytes =
        contents_of(ffmpeg(folder, "-f lavfi -i testsrc2=s=320x240:d=2 -preset ultrafast -crf 8", name));
    const LoopbackServer server(
        [&](const std::string&, int) { return Reply{file_header(bytes.size()) + bytes}; });
    const auto source = open_source(server.url());
    EXPECT_FALSE(source->info().endless);
    EXPECT_EQ(frames_of(*source).size(), 50) << name;
    EXPECT_EQ(warnings_of(*source), "");

    const LoopbackServer cut([&](const std::string&, int) {
      return Reply{file_header(bytes.size()) + bytes.substr(0, bytes.size() / 2)};
    });
    EXPECT_ERROR(frames_of(cut.url()), "cannot read the stream") << name;
  }
}

}  // namespace
}  // namespace voxscope::test
