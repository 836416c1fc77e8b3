#include "tests/sources/footage.hpp"
#include "tests/sources/waiting.hpp"

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;

const SourceOptions kPatient{.timeout = 60s};

class Gstreamer : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      open_source("gst:videotestsrc ! appsink", kPatient);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

TEST_F(Gstreamer, APipelineWithAnEndGivesEveryFrameOnce) {
  Capture capture(
      "gst:videotestsrc num-buffers=12 pattern=green ! "
      "video/x-raw,format=I420,width=854,height=48,framerate=25/1",
      kPatient, Delivery::EveryFrame);
  EXPECT_FALSE(capture.wait_until_open()->endless);
  int count = 0;
  for (; const FrameHandle frame = capture.next(); ++count) {
    EXPECT_EQ(frame->view.size, (Size2{854, 48}));
    EXPECT_LE(off_colour(frame, 853, 47, {0, 255, 0}), 6);
    EXPECT_DOUBLE_EQ(frame->time_s, count / 25.0);
  }
  EXPECT_EQ(count, 12);
  EXPECT_TRUE(capture.take_problems().empty());
}

TEST_F(Gstreamer, GreyKeepsItsValuesAndItsDepth) {
  const ScratchFolder folder;
  for (const auto& [name, type] : {std::pair{"gray8", CV_8UC1}, {"gray16-le", CV_16UC1}}) {
    const cv::Mat picture = noise_picture(64, 48, type);
    const std::string file =
        folder.write("a.raw", {picture.ptr<char>(), picture.total() * picture.elemSize()});
    const auto frames = frames_of(
        "gst:filesrc location=" + file + " ! rawvideoparse width=64 height=48 format=" + name, kPatient);
    ASSERT_EQ(frames.size(), 1);
    EXPECT_EQ(difference(pixels(frames[0]), picture), 0) << name;
  }
}

TEST_F(Gstreamer, ALiveOneIsEndlessAndMayBringItsOwnSink) {
  const auto source = open_source("gst:videotestsrc is-live=true ! videoconvert ! appsink", kPatient);
  EXPECT_TRUE(source->info().endless);
  const FrameHandle first = source->read();
  EXPECT_GT(source->read()->time_s, first->time_s);
}

TEST_F(Gstreamer, MistakesAndSilenceAreNamedWithoutThePassword) {
  EXPECT_THROW(open_source("gst: "), UsageError);
  EXPECT_ERROR(open_source("gst:nosuchsrc user-pw=sesame ! queue", {.timeout = 200ms}),
               "user-pw=*** ! queue: the pipeline gives no picture");
  const auto slow = open_source("gst:videotestsrc ! video/x-raw,framerate=1/60", {.timeout = 2s});
  EXPECT_ERROR(frames_of(*slow), "stalled");
}

}  // namespace
}  // namespace voxscope::test
