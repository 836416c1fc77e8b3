#include <fmt/core.h>

#include <regex>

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

constexpr int kFrames = 50, kRate = 25;

std::string big_endian(std::size_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

/// H.264 as RTSP sends it inside its TCP connection (RFC 2326, 6184), with one NAL unit a packet.
std::string interleaved_rtp(const std::string& h264) {
  constexpr std::string_view kStartCode("\0\0\1", 3);
  constexpr int kPayloadType = 96, kLastOfFrame = 0x80, kClockRate = 90000;
  std::string bytes;
  std::size_t sequence = 0;
  std::size_t frame = 0;
  for (std::size_t start = h264.find(kStartCode); start != std::string::npos;) {
    const std::size_t first = start + kStartCode.size();
    start = h264.find(kStartCode, first);
    const std::string unit = h264.substr(first, start - first);
    const bool is_picture = (unit[0] & 0x1F) <= 5;
    const std::string packet = "\x80" + big_endian(kPayloadType | (is_picture ? kLastOfFrame : 0), 1) +
                               big_endian(++sequence, 2) + big_endian(frame * kClockRate / kRate, 4) +
                               big_endian(1, 4) + unit;
    bytes += "$" + big_endian(0, 1) + big_endian(packet.size(), 2) + packet;
    frame += is_picture ? 1 : 0;
  }
  return bytes;
}

/// An IP camera that wants the password ann:sesame, and sends flat grey frames of 0, 5, 10 and so on.
class RtspCamera : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_UNLESS_WORKS("ffmpeg -version");
    const ScratchFolder folder;
    footage_ = interleaved_rtp(contents_of(
        ffmpeg(folder,
               fmt::format("-f lavfi -i 'color=s=64x48:r={},format=rgb24,geq=r=5*N:g=5*N:b=5*N' -frames:v {} "
                           "-pix_fmt yuv420p -bf 0 -crf 1",
                           kRate, kFrames),
               "a.h264")));
  }

  Reply answer(const std::string& request, LoopbackServer::Then after_footage) const {
    std::smatch number;
    std::regex_search(request, number, std::regex("CSeq: \\d+\r\n"));
    const std::string ok = "RTSP/1.0 200 OK\r\n" + number.str();
    if (request.find("Basic YW5uOnNlc2FtZQ==") == std::string::npos) {
      return {"RTSP/1.0 401 Unauthorized\r\n" + number.str() + "WWW-Authenticate: Basic realm=\"a\"\r\n\r\n",
              TakeNextRequest};
    }
    if (request.starts_with("DESCRIBE")) {
      const std::string session = "v=0\r\ns=a\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n";
      return {fmt::format("{}Content-Length: {}\r\n\r\n{}", ok, session.size(), session), TakeNextRequest};
    }
    if (request.starts_with("SETUP"))
      return {ok + "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n", TakeNextRequest};
    if (request.starts_with("PLAY")) return {ok + "\r\n" + footage_, after_footage};
    return {ok + "\r\n", TakeNextRequest};
  }

 private:
  std::string footage_;
};

TEST_F(RtspCamera, GivesEveryFrameAtItsTimeAndIsRejoinedWhenItHangsUp) {
  const LoopbackServer server([&](const std::string& request, int) { return answer(request, Close); });
  Capture capture(server.url("rtsp://ann:sesame@"), {}, Delivery::EveryFrame);
  const SourceInfo info = capture.wait_until_open().value_or(SourceInfo{});
  EXPECT_TRUE(info.endless);
  EXPECT_EQ(info.name, server.url("rtsp://ann:***@"));
  std::vector<double> times;
  Stamp epoch = 0;
  for (int i = 0; i < 2 * kFrames; ++i) {
    const FrameHandle frame = capture.next();
    const int grey = i % kFrames * 5;
    EXPECT_EQ(std::exchange(epoch, frame->epoch) != frame->epoch, i % kFrames == 0) << i;
    EXPECT_LE(off_colour(frame, 5, 5, {grey, grey, grey}), 3) << i;
    times.push_back(frame->time_s);
  }
  for (int i = 0; i < kFrames; ++i) EXPECT_NEAR(times[i], 1.0 * i / kRate, 1e-6);
  EXPECT_TRUE(std::ranges::is_sorted(times));
}

TEST_F(RtspCamera, ThatFallsSilentTimesOut) {
  const LoopbackServer server([&](const std::string& request, int) { return answer(request, FallSilent); });
  const auto source = open_source(server.url("rtsp://ann:sesame@"), {.timeout = 1500ms});
  EXPECT_ERROR(frames_of(*source), "timed out");
}

TEST_F(RtspCamera, RefusesAWrongPasswordWhichIsNotShown) {
  const LoopbackServer server([&](const std::string& request, int) { return answer(request, Close); });
  Capture capture(server.url("rtsp://ann:barley@"), {}, Delivery::Paced);
  ASSERT_TRUE(reaches(capture, CaptureState::Reconnecting));
  EXPECT_THAT(capture.status().message,
              AllOf(HasSubstr("check the user name and password"), Not(HasSubstr("barley"))));
}

}  // namespace
}  // namespace voxscope::test
