#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

#include "tests/sources/footage.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

const std::string kClip = "-f lavfi -i testsrc2=s=96x64:r=25:d=2.4 -g 12 -pix_fmt yuv420p";

class Video : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_UNLESS_WORKS("ffmpeg -version"); }
  std::string make(const std::string& arguments, const std::string& name) {
    return ffmpeg(folder, arguments, name);
  }

  ScratchFolder folder;
};

void expect_same_as_opencv(const std::string& file, int frames) {
  cv::VideoCapture reference(file, cv::CAP_FFMPEG);
  const auto source = open_source(file);
  cv::Mat expected;
  for (int i = 0; i < frames; ++i) {
    ASSERT_TRUE(reference.read(expected));
    ASSERT_EQ(difference(pixels(source->read()), expected), 0) << file << " frame " << i;
  }
}

TEST_F(Video, OrdinaryClipsHaveOpenCvsPixels) {
  expect_same_as_opencv(make(kClip, "a.mp4"), 60);
  expect_same_as_opencv(make(kClip + " -s 102x66", "ragged.mp4"), 60);
  expect_same_as_opencv(make(kClip + " -c:v mjpeg -pix_fmt yuvj422p", "full range.avi"), 60);
}

TEST_F(Video, MotionJpegHasLibjpegsPixelsWhereTheGpuIsAskedFor) {
  const std::string file = make(kClip + " -c:v mjpeg -pix_fmt yuvj422p", "a.avi");
  make("-i a.avi -c copy -start_number 0", "%d.jpg");
  const std::vector<FrameHandle> plain = frames_of(file);
  const auto source = open_source(file, {.file = {.decoding = Decoding::Gpu}, .pin = true});
  for (const i64 index : {0, 1, 40, 59}) {
    source->seek(index);
    const FrameHandle frame = source->read();
    EXPECT_EQ(frame->time_s, plain.at(index)->time_s);
    EXPECT_EQ(difference(pixels(frame), cv::imread(folder / fmt::format("{}.jpg", index))), 0) << index;
  }
  EXPECT_EQ(source->read(), nullptr);
}

TEST_F(Video, DescribesItselfAndTimesItsFrames) {
  const auto source = open_source(make(kClip + " -c:a aac", "é 100%d: a.MKV"));
  EXPECT_EQ(source->info().kind, SourceKind::Video);
  EXPECT_EQ(source->info().size, (Size2{96, 64}));
  EXPECT_EQ(source->info().fps, 25);
  EXPECT_EQ(source->count_frames(), 60);
  const auto frames = frames_of(*source);
  ASSERT_EQ(frames.size(), 60);
  for (const FrameHandle& frame : frames) EXPECT_NEAR(frame->time_s, frame->index / 25.0, 1e-9);
  EXPECT_EQ(warnings_of(*source), "");
}

TEST_F(Video, WholeFilesGiveNoWarning) {
  for (const std::string name : {"a.mp4", "a.mkv", "a.avi", "a.ts", "a.flv", "a.gif"}) {
    const std::string sound = name == "a.gif" ? "" : "-f lavfi -i sine=d=4 ";
    const auto source = open_source(make(sound + kClip, name));
    EXPECT_EQ(source->count_frames(), 60) << name;
    EXPECT_EQ(frames_of(*source).size(), 60) << name;
    EXPECT_EQ(warnings_of(*source), "");
  }
}

TEST_F(Video, SeeksToTheExactFrame) {
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264"}) {
    const std::string file = make(kClip, name);
    const auto frames = frames_of(file);
    const auto source = open_source(file);
    for (const int index : {37, 38, 11, 12, 59, 0, 24, 23, 500, 3}) {
      source->seek(index);
      const FrameHandle frame = source->read();
      const FrameHandle& expected = frames.at(std::min(index, 59));
      ASSERT_TRUE(frame) << name << index;
      EXPECT_EQ(frame->index, expected->index) << name;
      EXPECT_NEAR(frame->time_s, expected->time_s, 1e-6) << name << index;
      EXPECT_EQ(difference(pixels(frame), pixels(expected)), 0) << name << index;
      EXPECT_TRUE(index < 59 || !source->read());
    }
  }
}

TEST_F(Video, FollowsEveryDisplayMatrixAsFfmpegDoes) {
  const std::string plain = contents_of(make(kClip + " -frames:v 1", "plain.mp4"));
  const std::size_t matrix = plain.rfind("tkhd") + 44;
  for (int turn = 0; turn < 8; ++turn) {
    const auto fixed = [](int sign) {
      return sign == 0 ? std::string(4, 0) : std::string(sign > 0 ? "\0\1\0\0" : "\xFF\xFF\0\0", 4);
    };
    const int first = (turn & 1) != 0 ? -1 : 1, second = (turn & 2) != 0 ? -1 : 1, swap = turn / 4;
    const std::string entries = fixed(first * (1 - swap)) + fixed(first * swap) + fixed(0) +
                                fixed(second * swap) + fixed(second * (1 - swap));
    const std::string file = folder.write("turned.mp4", std::string(plain).replace(matrix, 20, entries));
    const cv::Mat expected = first_picture(make("-i turned.mp4", "expected.png"));
    const cv::Mat picture = first_picture(file);
    ASSERT_EQ(picture.size(), expected.size()) << turn;
    EXPECT_GT(cv::PSNR(picture, expected), 30) << turn;
  }
}

TEST_F(Video, FollowsTheColourMatrixAndRange) {
  for (const std::string tags :
       {"709:out_range=tv -colorspace bt709", "709:out_range=pc -colorspace bt709 -color_range pc",
        "2020:out_range=tv -colorspace bt2020nc"}) {
    const std::string file = make(
        "-f lavfi -i color=0x20B140:s=64x48:d=0.1,format=rgb24 -pix_fmt yuv420p -vf "
        "scale=out_color_matrix=bt" +
            tags,
        "a.mp4");
    EXPECT_LE(off_colour(open_source(file)->read(), 9, 9, {0x20, 0xB1, 0x40}), 4) << tags;
  }
}

TEST_F(Video, GreyKeepsItsStoredValues) {
  const cv::Mat values = noise_picture(33, 21, CV_16U) / 17;
  folder.write("grey.raw", {values.ptr<char>(), values.total() * 2});
  for (const std::string format : {"gray12le", "gray16le"}) {
    const std::string file =
        make("-f rawvideo -s 33x21 -pix_fmt " + format + " -i grey.raw -c:v ffv1", "a.mkv");
    EXPECT_EQ(difference(first_picture(file), values), 0) << format;
  }
  const std::string bytes = make("-f rawvideo -s 66x21 -pix_fmt gray -i grey.raw -c:v ffv1", "a.avi");
  EXPECT_EQ(difference(first_picture(bytes), cv::Mat(21, 66, CV_8U, values.data)), 0);
}

TEST_F(Video, FloatsKeepTheirStoredValues) {
  const cv::Mat planes = noise_picture(33, 63, CV_32F) - 500;
  folder.write("a.raw", {planes.ptr<char>(), planes.total() * 4});
  EXPECT_EQ(
      difference(first_picture(make("-f rawvideo -s 33x63 -pix_fmt grayf32le -i a.raw -c:v exr", "a.mov")),
                 planes),
      0);
  cv::Mat colour;
  cv::merge(std::vector{planes.rowRange(21, 42), planes.rowRange(0, 21), planes.rowRange(42, 63)}, colour);
  EXPECT_EQ(
      difference(first_picture(make("-f rawvideo -s 33x21 -pix_fmt gbrpf32le -i a.raw -c:v exr", "a.mov")),
                 colour),
      0);
}

TEST_F(Video, JoinedRecordingsChangeSizeAndRunOnInTime) {
  const std::string joined = contents_of(make(kClip + " -c:v libx264", "a.ts")) +
                             contents_of(make(kClip + " -c:v libx264 -s 48x32", "b.ts"));
  const auto frames = frames_of(folder.write("joined.ts", joined));
  ASSERT_EQ(frames.size(), 120);
  EXPECT_EQ(frames[59]->view.size, (Size2{96, 64}));
  EXPECT_EQ(frames[60]->view.size, (Size2{48, 32}));
  EXPECT_NEAR(frames.back()->time_s, 119 / 25.0, 1e-6);
}

TEST_F(Video, VariableRateKeepsItsTimes) {
  const auto source = open_source(make(kClip + " -vf 'select=lt(n\\,3)+eq(n\\,50)' -fps_mode vfr", "a.mkv"));
  EXPECT_EQ(source->info().frames, 4);
  EXPECT_NEAR(frames_of(*source).at(3)->time_s, 2, 1e-9);
}

TEST_F(Video, CutFilesGiveTheirFramesAndAWarning) {
  for (const std::string name : {"a.mp4", "a.mkv", "a.avi"}) {
    const std::string whole =
        contents_of(make(kClip + (name == "a.mp4" ? " -movflags faststart" : ""), name));
    const auto source = open_source(folder.write("cut" + name, whole.substr(0, whole.size() * 2 / 3)));
    const auto count = std::ssize(frames_of(*source));
    EXPECT_THAT(count, ::testing::AllOf(::testing::Gt(20), ::testing::Lt(60))) << name;
    EXPECT_THAT(warnings_of(*source), HasSubstr("ends early")) << name;
    EXPECT_EQ(source->count_frames(), count) << name;
  }
}

TEST_F(Video, AY4mThatIsCutInAFrameGetsTheWarning) {
  const std::string whole = contents_of(make(kClip + " -frames:v 3", "a.y4m"));
  for (const int missing : {0, 1, 5000, 96 * 64 * 3 / 2 + 3}) {
    const auto source = open_source(folder.write("cut.y4m", whole.substr(0, whole.size() - missing)));
    EXPECT_EQ(frames_of(*source).size(), missing > 0 ? 2 : 3);
    EXPECT_EQ(warnings_of(*source).find("ends early") != std::string::npos, missing > 0) << missing;
  }
}

TEST_F(Video, FramesThatShareATimestampStayWithinATickOfIt) {
  for (const int rate : {900, 1000, 1100, 1500, 2000, 10000}) {
    const auto source =
        open_source(make(fmt::format("-f lavfi -i testsrc2=s=32x24:r={}:d=0.1 -c:v ffv1", rate), "a.mkv"));
    EXPECT_NEAR(source->info().fps, rate, rate * 0.01);
    double before = -1;
    for (const FrameHandle& frame : frames_of(*source)) {
      ASSERT_GT(frame->time_s, before + 1e-6) << rate;
      ASSERT_NEAR(before = frame->time_s, std::round(frame->index * 1000.0 / rate) / 1000, 0.001) << rate;
    }
  }
  const auto frames = frames_of(
      make(kClip + " -c:v ffv1 -enc_time_base 1:1000 -bsf:v 'setts=ts=floor(N/2)*80'", "pairs.mkv"));
  EXPECT_GT(frames.at(59)->time_s, frames.at(58)->time_s);
  EXPECT_NEAR(frames.at(59)->time_s, 29 * 0.08, 0.001);
}

TEST_F(Video, AGuessedRateGetsAWarningUnlessOneIsGiven) {
  const std::string timed = make(kClip + " -r 50", "timed.h264");
  const std::string untimed =
      make(kClip + " -c:v libx265 -x265-params log-level=0:vui-timing-info=0", "a.hevc");
  for (const std::string& file : {untimed, make(kClip + " -pix_fmt yuvj420p", "a.mjpeg"), timed}) {
    const auto source = open_source(file);
    frames_of(*source);
    EXPECT_EQ(warnings_of(*source).find("25 fps is a guess") != std::string::npos, file != timed) << file;
    const auto given = open_source(file, {.file = {.fps = 90}});
    EXPECT_DOUBLE_EQ(frames_of(*given).at(45)->time_s, 0.5) << file;
    EXPECT_EQ(given->info().fps, 90);
    EXPECT_EQ(warnings_of(*given), "");
  }
}

TEST_F(Video, AnInterlacedFrameShowsItsFirstField) {
  // A red square that moves 16 pixels per field.
  const std::string fields =
      "-f lavfi -i color=black:s=160x64:r=50:d=0.16 -f lavfi -i color=red:s=12x16:r=50:d=0.16 "
      "-filter_complex "
      "'overlay=x=round(t*50)*16:y=24,interlace=lowpass=0:scan=";
  for (const std::string how :
       {"tff' -flags +ildct+ilme -c:v libx264 -crf 1", "bff' -flags +ildct -c:v mpeg2video -q 2 -top 0"}) {
    const auto source = open_source(make(fields + how, "a.ts"));
    const auto frames = frames_of(*source);
    ASSERT_EQ(frames.size(), 4);
    for (const FrameHandle& frame : frames) {
      const int left = static_cast<int>(frame->index) * 32;
      for (int y = 28; y < 36; ++y) {
        EXPECT_LE(off_colour(frame, left + 6, y, {255, 0, 0}), 20) << how << y;
        EXPECT_LE(off_colour(frame, left + 22, y, {0, 0, 0}), 20) << how << y;
      }
    }
    EXPECT_THAT(warnings_of(*source), HasSubstr("interlaced"));
  }
}

TEST_F(Video, RefusesWhatIsNoVideo) {
  const std::string unfinished = contents_of(make(kClip, "a.mp4")).substr(0, 5000);
  EXPECT_ERROR(open_source(folder.write("unfinished.mp4", unfinished)), "unfinished.mp4: not a video");
  EXPECT_ERROR(open_source(make("-f lavfi -i sine=d=0.1", "sound.wav")), "there is no video in it");
  EXPECT_ERROR(open_source(folder.write("notes.txt", std::string(9000, 'a'))), "notes.txt");
  EXPECT_ERROR(open_source(folder.write("frames.raw", std::string(9000, 1))), "--raw");
  EXPECT_ERROR(open_source(folder.write("wide.y4m", "YUV4MPEG2 W20000 H16 F25:1\nFRAME\n")),
               "past the limit");
}

std::unique_ptr<Source> awkward(const std::string& name) { return open_source(data_file("awkward/" + name)); }

TEST(PublicVideo, FootageHasOpenCvsPixels) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"bottle-detection", "car-detection", "mouse"})
    expect_same_as_opencv(data_file("video/" + name + ".mp4"), 30);
  EXPECT_EQ(open_source(data_file("video/car-detection.mp4"))->count_frames(), 377);
}

TEST(PublicVideo, RotationColourAndDepth) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(awkward("rot90.mp4")->info().size, (Size2{240, 320}));
  EXPECT_LE(off_colour(awkward("rot90.mp4")->read(), 10, 310, {255, 0, 0}), 8);
  EXPECT_LE(off_colour(awkward("rot270.mp4")->read(), 230, 10, {255, 0, 0}), 8);
  EXPECT_LE(off_colour(awkward("bt709.mp4")->read(), 600, 300, {0, 177, 64}), 3);
  EXPECT_EQ(cv::norm(pixels(awkward("g16.mkv")->read()), cv::NORM_INF), 4095);
}

TEST(PublicVideo, ChangesOfSizeAndRate) {
  SKIP_WITHOUT_DATA();
  const auto frames = frames_of(*awkward("sizechange.ts"));
  ASSERT_EQ(frames.size(), 90);
  constexpr Size2 kSizes[]{{320, 240}, {640, 480}, {160, 120}};
  constexpr int kBrightChannel[]{2, 0, 1};
  for (const FrameHandle& frame : frames) {
    EXPECT_EQ(frame->view.size, kSizes[frame->index / 30]);
    EXPECT_GT(cv::mean(pixels(frame))[kBrightChannel[frame->index / 30]], 120);
  }
  const auto uneven = frames_of(*awkward("vfr.mkv"));
  ASSERT_EQ(uneven.size(), 40);
  EXPECT_EQ(awkward("vfr.mkv")->count_frames(), 40);
  EXPECT_NEAR(uneven[38]->time_s, 1.8, 1e-9);
  EXPECT_NEAR(uneven[39]->time_s, 1.9, 1e-9);
}

TEST(PublicVideo, EarlyEnd) {
  SKIP_WITHOUT_DATA();
  const auto source = awkward("trunc.mp4");
  const auto count = std::ssize(frames_of(*source));
  EXPECT_GT(count, 10);
  EXPECT_EQ(awkward("trunc.mp4")->count_frames(), count);
  EXPECT_THAT(warnings_of(*source), HasSubstr("ends early"));
}

}  // namespace
}  // namespace voxscope::test
