#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

#include "app/outputs/recorder.hpp"
#include "app/outputs/virtual_camera.hpp"
#include "app/sources/failure_text.hpp"
#include "tests/sources/footage.hpp"
#include "tests/sources/waiting.hpp"

namespace voxscope::test {
namespace {

constexpr Vec3i kOrange{230, 120, 30};

Picture picture_of(const cv::Mat& mat) { return as_view(mat, "test"); }
cv::Mat orange(int width, int height) {
  return {height, width, CV_8UC3, cv::Scalar(kOrange.z, kOrange.y, kOrange.x)};
}

/// A name under which every write fails for lack of space.
std::filesystem::path on_full_disk(const ScratchFolder& folder, const std::string& name) {
  std::filesystem::create_symlink("/dev/full", folder / name);
  return folder / name;
}

TEST(WriteImage, KeepsWhatTheTypeCanHold) {
  const ScratchFolder folder;
  for (const auto& [name, type] :
       {std::pair{"a.PNG", CV_8UC3}, {"b.png", CV_16UC1}, {"c.tif", CV_32FC1}, {"d.bmp", CV_8UC3}}) {
    const cv::Mat strided = noise_picture(20, 9, type).colRange(0, 15);
    write_image(folder / name, picture_of(strided));
    EXPECT_EQ(difference(cv::imread(folder / name, cv::IMREAD_UNCHANGED), strided), 0) << name;
  }
  write_image(folder / "deep.ppm", picture_of(cv::Mat(2, 2, CV_16U, cv::Scalar(4095))));
  EXPECT_EQ(cv::imread(folder / "deep.ppm").at<cv::Vec3b>(1, 1), cv::Vec3b(255, 255, 255));
}

TEST(WriteImage, TakesRenderedViews) {
  const ScratchFolder folder;
  const Rgba column[]{{1, 2, 3, 255}, {200, 100, 50, 51}};
  write_image(folder / "a.png", {column, {1, 2}});
  EXPECT_EQ(cv::imread(folder / "a.png", cv::IMREAD_UNCHANGED).at<cv::Vec4b>(1, 0),
            cv::Vec4b(50, 100, 200, 51));
  write_image(folder / "a.bmp", {column, {1, 2}});
  EXPECT_EQ(cv::imread(folder / "a.bmp").at<cv::Vec3b>(1, 0), cv::Vec3b(10, 20, 40));
  write_image(folder / "opaque.png", {column, {1, 1}});
  EXPECT_EQ(cv::imread(folder / "opaque.png", cv::IMREAD_UNCHANGED).type(), CV_8UC3);
}

TEST(Writers, ExplainWhatTheyCannotWrite) {
  const ScratchFolder folder;
  const cv::Mat image = noise_picture(64, 48, CV_8UC3);
  EXPECT_ERROR(write_image(folder / "a.doc", picture_of(image)), "unknown image type");
  EXPECT_ERROR(VideoWriter(folder / "a.doc", 30), "unknown video type");
  EXPECT_ERROR(VideoWriter(folder / "absent/a.mp4", 30), "absent/a.mp4");
  VideoWriter(folder / "unused.mp4", 30).finish();
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  EXPECT_ERROR(write_image(on_full_disk(folder, "a.png"), picture_of(image)), "space");
  for (const char* name : {"a.mp4", "a.mkv"}) {
    VideoWriter writer(on_full_disk(folder, name), 30);
    EXPECT_ERROR((writer.write(picture_of(image)), writer.finish()), "space") << name;
  }
}

TEST(VideoWriter, KeepsAnySizeAndIsPlayableWithoutFinish) {
  const ScratchFolder folder;
  for (const char* name : {"é 5%d:.mp4", "a.MKV"}) {
    for (const cv::Size size : {cv::Size(64, 48), {33, 21}, {1, 50}}) {
      {
        VideoWriter writer(folder / name, 25);
        for (int i = 0; i < 7; ++i) writer.write(picture_of(orange(size.width, size.height)));
      }
      const cv::VideoCapture reference(folder / name, cv::CAP_FFMPEG);
      EXPECT_EQ(reference.get(cv::CAP_PROP_FRAME_WIDTH), size.width);
      EXPECT_EQ(reference.get(cv::CAP_PROP_FRAME_HEIGHT), size.height);
      EXPECT_EQ(reference.get(cv::CAP_PROP_FRAME_COUNT), 7);
      EXPECT_EQ(reference.get(cv::CAP_PROP_FPS), 25);
      const auto frames = frames_of(folder / name);
      ASSERT_EQ(frames.size(), 7);
      EXPECT_LE(off_colour(frames[6], size.width - 1, size.height - 1, kOrange), 4);
    }
  }
}

TEST(VideoWriter, FitsPicturesOfAnotherSizeAndKeepsTheirTimes) {
  const ScratchFolder folder;
  VideoWriter writer(folder / "a.mp4", 30);
  writer.write(picture_of(orange(96, 32)), 100);
  writer.write(picture_of(orange(200, 200)), 100.5);
  writer.write(picture_of(cv::Mat(4, 12, CV_16U, cv::Scalar(900))), 100.5);
  writer.finish();
  const auto frames = frames_of(folder / "a.mp4");
  ASSERT_EQ(frames.size(), 3);
  EXPECT_NEAR(frames[1]->time_s, 0.5, 1e-6);
  EXPECT_LE(off_colour(frames[1], 48, 16, kOrange), 5);
  EXPECT_LE(off_colour(frames[1], 5, 16, {0, 0, 0}), 5);
  EXPECT_LE(off_colour(frames[2], 5, 16, {255, 255, 255}), 5);
}

TEST(VideoWriter, SixteenBitsSurviveInMatroska) {
  const ScratchFolder folder;
  for (const int type : {CV_16UC1, CV_16UC3}) {
    const cv::Mat image = noise_picture(33, 21, type);
    VideoWriter(folder / "a.mkv", 30).write(picture_of(image));
    EXPECT_EQ(difference(first_picture(folder / "a.mkv"), image), 0);
  }
}

TEST(Recorder, WritesOrCountsEveryFrameOfACapture) {
  const ScratchFolder folder;
  Capture capture("demo:160x90", {}, Delivery::EveryFrame);
  Recorder recorder(folder / "a.mkv", 30);
  for (int i = 0; i < 300; ++i) recorder.add(frame_set_of(capture.next()).colour, i / 30.0);
  const Recorder::Tally status = recorder.finish();
  EXPECT_EQ(status.written + status.dropped, 300);
  const auto frames = frames_of(folder / "a.mkv");
  EXPECT_EQ(std::ssize(frames), status.written);
  EXPECT_GT(cv::PSNR(pixels(frames.at(0)), first_picture("demo:160x90")), 27);
}

TEST(Recorder, WritesWhatIsLeftWhenItIsDestroyed) {
  const ScratchFolder folder;
  Recorder(folder / "a.mkv", 0).add(HostImage<Rgba>({1, 1}, {230, 120, 30, 255}), 0);
  EXPECT_LE(off_colour(frames_of(folder / "a.mkv").at(0), 0, 0, kOrange), 4);
}

TEST(Recorder, StopsByItselfOnAFullDisk) {
  const ScratchFolder folder;
  const cv::Mat image = noise_picture(64, 48, CV_8UC3);
  Recorder recorder(on_full_disk(folder, "a.mkv"), 30);
  int count = 0;
  ASSERT_TRUE(eventually([&] {
    recorder.add(Image{picture_of(image).view}, count++);
    return recorder.has_failed();
  }));
  EXPECT_ERROR(recorder.finish(), "space");
}

TEST(FailureText, SaysWhatOpenCvMeansOnOneLine) {
  const auto text_of = [](const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& error) {
      return failure_text(error);
    }
    return std::string();
  };
  EXPECT_THAT(text_of([] { CV_Error(cv::Error::StsNoMem, "Failed to allocate"); }),
              ::testing::StartsWith("out of memory"));
  EXPECT_THAT(text_of([] { cv::Mat(2, 2, CV_8U).row(5); }),
              ::testing::MatchesRegex("OpenCV cannot handle[^\n/]*"));
  const HostImage<Rgba> wide({16384, 1});
  const ScratchFolder folder;
  EXPECT_ERROR(write_image(folder / "a.webp", {wide.pixels.data(), wide.size}), "at most 16383 pixels");
}

TEST(VirtualCamera, SaysHowToMakeADeviceAndLeavesOtherFilesAlone) {
  const ScratchFolder folder;
  EXPECT_ERROR(VirtualCamera(folder / "video9@big"), "DEVICE@WxH");
  EXPECT_ERROR(VirtualCamera(folder / "video9"), "no such device; install v4l2loopback-dkms");
  EXPECT_ERROR(VirtualCamera(folder.write("notes.txt", "kept")), "not a v4l2loopback device");
  EXPECT_EQ(contents_of(folder / "notes.txt"), "kept");
}

}  // namespace
}  // namespace voxscope::test
