#include <fmt/core.h>

#include "tests/sources/footage.hpp"
#include "tests/sources/loopback_server.hpp"
#include "tests/sources/waiting.hpp"

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

constexpr int kSegments = 4, kFramesInEach = 20;

/// A live HLS stream of two-second segments, in which frame N has the grey level 3 N.
class LivePlaylist : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_UNLESS_WORKS("ffmpeg -version");
    std::string frames;
    for (int i = 0; i < kSegments * kFramesInEach; ++i) frames.append(64 * 48, static_cast<char>(3 * i));
    folder_.write("frames.raw", frames);
    ffmpeg(folder_,
           "-f rawvideo -pix_fmt gray -s 64x48 -r 10 -i frames.raw -pix_fmt yuv420p -preset ultrafast "
           "-crf 1 -g 20 -hls_time 2 -hls_segment_filename %d.ts",
           "all.m3u8");
  }

  std::string url() const { return server_.url() + ".m3u8"; }

  static void expect_segment(Capture& capture, int segment) {
    // The last frames of a segment come out only once the next has begun.
    constexpr int kHeldBack = 4;
    expect_frames(capture, std::max(0, segment * kFramesInEach - kHeldBack),
                  (segment + 1) * kFramesInEach - kHeldBack);
  }

  static void expect_frames(Capture& capture, int first, int end) {
    for (int i = first; i < end; ++i) {
      const FrameHandle frame = capture.next();
      ASSERT_TRUE(frame) << i;
      ASSERT_LE(off_colour(frame, 5, 5, {3 * i, 3 * i, 3 * i}), 2) << i;
      ASSERT_EQ(frame->index, i);
    }
  }

  std::atomic<int> listed = 2;
  std::atomic<bool> finished = false, down = false;

 private:
  LoopbackServer::Reply answer(const std::string& request) const {
    if (down) return {"HTTP/1.0 503 Unavailable\r\n\r\n"};
    std::string body = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n";
    for (int i = 0; i < listed; ++i) body += fmt::format("#EXTINF:2.0,\n{}.ts\n", i);
    if (finished) body += "#EXT-X-ENDLIST\n";
    if (!request.starts_with("GET /live")) body = contents_of(folder_ / request.substr(5, 4));
    return {fmt::format("HTTP/1.0 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", body.size(),
                        body)};
  }

  ScratchFolder folder_;
  LoopbackServer server_{[this](const std::string& request, int) { return answer(request); }};
};

TEST_F(LivePlaylist, SegmentsLongerThanTheTimeOutAreNoSilenceAndItsEndIsAnEnd) {
  Capture capture(url(), {.timeout = 1500ms}, Delivery::EveryFrame);
  EXPECT_TRUE(capture.wait_until_open()->endless);
  expect_segment(capture, 0);
  listed = 3;
  expect_segment(capture, 1);
  expect_segment(capture, 2);
  listed = 4;
  finished = true;
  expect_frames(capture, 56, 80);
  EXPECT_FALSE(capture.next());
  for (const Problem& problem : capture.take_problems()) ADD_FAILURE() << problem.text();
}

TEST_F(LivePlaylist, NoFrameComesTwiceAfterAReconnection) {
  Capture capture(url(), {.timeout = 20s}, Delivery::EveryFrame);
  ASSERT_TRUE(capture.wait_until_open());
  expect_segment(capture, 0);
  expect_segment(capture, 1);
  down = true;
  expect_frames(capture, 36, 40);
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  listed = 4;
  down = false;
  expect_frames(capture, 40, 76);
  EXPECT_THAT(capture.take_problems().at(0).text(), HasSubstr("reconnecting"));
}

}  // namespace
}  // namespace voxscope::test
