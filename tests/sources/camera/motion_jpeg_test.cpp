#include "app/sources/camera/motion_jpeg.hpp"

#include <opencv2/imgcodecs.hpp>
#include <random>

#include "tests/sources/camera/pretend_camera.hpp"
#include "tests/sources/footage.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/jpeg.hpp"

namespace voxscope::test {
namespace {

using patterns::Bgr;
using ::testing::HasSubstr;

const JpegForm kRestarts{.restart_interval = 20};

/// Smooth colours with some noise, and a corner of saturated noise.
HostImage<Bgr> scene(Size2 size = {320, 240}) {
  HostImage<Bgr> picture = patterns::landscape(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int channel = 0; channel < 3; ++channel) {
        const u32 noise = patterns::hash(x, y, channel);
        u8& level = picture(x, y)[channel];
        level = x + y < 60 ? noise % 2 * 255 : level * 7 / 8 + noise % 32;
      }
    }
  }
  return picture;
}

cv::Mat by_opencv(const std::string& jpeg) {
  return cv::imdecode(std::vector<u8>(jpeg.begin(), jpeg.end()), cv::IMREAD_COLOR);
}

/// Empty if it is taken for damaged.
cv::Mat decoded(MotionJpeg& decoder, const std::string& jpeg) {
  FramePool pool;
  const Slot slot = decoder.decode({reinterpret_cast<const u8*>(jpeg.data()), jpeg.size()}, [&](Size2 size) {
    if (size.area() > 1 << 20) throw Error("a damaged size");
    return pool.acquire(size, PixelFormat::Bgr8);
  });
  return slot.frame ? pixels(slot.frame).clone() : cv::Mat();
}

std::string with(std::string jpeg, const std::string& spare, const char* before_marker) {
  return jpeg.insert(jpeg.rfind(before_marker), spare);
}

class CameraJpeg : public OnBackend {
 protected:
  /// Both decoders give OpenCV's pixels.
  void expect_read(const std::string& jpeg, const cv::Mat& expected, bool is_for_kernels = true) {
    const i64 before = kernels.frames_by_kernels();
    EXPECT_EQ(difference(decoded(kernels, jpeg), expected), 0);
    EXPECT_EQ(kernels.frames_by_kernels() - before, is_for_kernels ? 1 : 0);
    EXPECT_EQ(difference(decoded(library, jpeg), expected), 0);
  }
  bool is_left_out(const std::string& jpeg) {
    return decoded(kernels, jpeg).empty() && decoded(library, jpeg).empty();
  }

  MotionJpeg kernels{[] { return make_test_device(GetParam()); }};
  MotionJpeg library;
};
ON_BOTH_BACKENDS(CameraJpeg);

TEST_P(CameraJpeg, EveryUsualFormHasLibjpegsPixels) {
  // FFmpeg writes 4:4:4 and 4:2:2 as the last two.
  for (JpegForm form : {JpegForm{}, {{2, 2}}, {{1, 1}}, {{2, 2}, {}}, {{1, 2}, {1, 2}}, {{2, 2}, {1, 2}}}) {
    int variant = 0;
    for (const Size2 size : {Size2{320, 240}, {5, 1}, {161, 97}, {46, 18}, {203, 131}, {330, 58}}) {
      form.quality = std::array{85, 50, 95, 100, 10, 70}.at(variant);
      form.restart_interval = std::array{0, 0, 7, 0, 0, 1}.at(variant);
      form.has_own_tables = ++variant % 3 == 0;
      SCOPED_TRACE(::testing::Message()
                   << size.width << " wide, " << form.luma_blocks.area() << " luma blocks");
      const std::string jpeg = jpeg_of(scene(size), form);
      expect_read(jpeg, by_opencv(jpeg));
    }
  }
}

TEST_P(CameraJpeg, RareFormsAreLeftToLibjpeg) {
  for (const JpegForm& form : {JpegForm{{4, 1}}, {{1, 2}}, {.is_progressive = true}}) {
    const std::string jpeg = jpeg_of(scene({64, 48}), form);
    expect_read(jpeg, by_opencv(jpeg), false);
  }
}

TEST_P(CameraJpeg, FlatPicturesWhoseBitsRepeatAreForTheKernelsToo) {
  HostImage<Bgr> covered({1280, 720}, {200, 30, 90});
  for (const JpegForm& form : {JpegForm{}, {{2, 2}}, {{1, 1}}, {.has_own_tables = true}}) {
    const std::string jpeg = jpeg_of(covered, form);
    EXPECT_EQ(jpeg.find(std::string(200, '\0')) != std::string::npos, form.has_own_tables);
    expect_read(jpeg, by_opencv(jpeg));
  }
}

TEST_P(CameraJpeg, TheHabitsOfGoodCamerasChangeNothingAndPrintNothing) {
  const std::string jpeg = jpeg_of(scene(), kRestarts);
  std::string no_tables = jpeg;
  no_tables.erase(jpeg.find("\xFF\xC4"), jpeg.find("\xFF\xDD") - jpeg.find("\xFF\xC4"));
  const std::string no_end = jpeg.substr(0, jpeg.size() - 2), zeros(700, '\0'), run(700, 'U');
  const cv::Mat expected = by_opencv(jpeg);
  ::testing::internal::CaptureStderr();
  int count = 0;
  for (const std::string& bytes :
       {jpeg, with(jpeg, "\x12\x34", "\xFF\xD9"), with(jpeg, "thirty spare bytes, give or take", "\xFF\xD3"),
        with(jpeg, zeros, "\xFF\xD9"), with(jpeg, zeros, "\xFF\xD5"), with(jpeg, run, "\xFF\xD9"),
        with(jpeg, "\xFF\xFF\xFF", "\xFF\xD2"), with(jpeg, "\xFF\xD5", "\xFF\xD9"),
        with(jpeg, "abc", "\xFF\xDA"), jpeg + zeros, jpeg + zeros + "stale", no_tables, no_end,
        no_end + zeros, no_end + run}) {
    SCOPED_TRACE(count++);
    expect_read(bytes, expected);
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST_P(CameraJpeg, AHoleAnywhereIsNoticed) {
  std::mt19937 random(1);
  for (const std::string& jpeg : {jpeg_of(scene()), jpeg_of(scene(), kRestarts)}) {
    for (int trial = 0; trial < 50; ++trial) {
      const std::size_t length = 512 + random() % 3000, at = 700 + random() % (jpeg.size() - 710 - length);
      SCOPED_TRACE(::testing::Message() << at << "+" << length);
      // JPEG has no checksum, and after a small cut the rest now and then decodes to the right length.
      EXPECT_TRUE(is_left_out(std::string(jpeg).erase(at, length)) || length < 1024);
      EXPECT_TRUE(is_left_out(std::string(jpeg).replace(at, length, length, '\0')));
      EXPECT_TRUE(is_left_out(std::string(jpeg).insert(at, jpeg, at, length)));
      EXPECT_TRUE(is_left_out(jpeg.substr(0, at)));
    }
  }
  EXPECT_TRUE(is_left_out(""));
}

TEST_P(CameraJpeg, WhateverBytesChangeTheKernelsAgreeWithLibjpeg) {
  std::mt19937 random(2);
  for (const JpegForm& form : {JpegForm{}, {{2, 2}, {1, 1}, 60, 2, true}, {{1, 1}, {}}}) {
    const std::string jpeg = jpeg_of(scene({90, 50}), form);
    for (int trial = 0; trial < 500; ++trial) {
      std::string changed = jpeg;
      for (int count = 0; count <= trial % 3; ++count)
        changed[random() % jpeg.size()] = static_cast<char>(random());
      const cv::Mat found = decoded(kernels, changed), expected = decoded(library, changed);
      EXPECT_TRUE(expected.empty() ? found.empty() : difference(found, expected) == 0) << trial;
    }
  }
  EXPECT_GT(kernels.frames_by_kernels(), 100);
  EXPECT_EQ(kernels.device_failure(), "");
}

TEST(CameraJpegDevice, AfterAFaultLibjpegTakesOverAndNoFrameIsLost) {
  const std::string jpeg = jpeg_of(scene());
  MotionJpeg decoder(gpu_or_stand_in);
  EXPECT_EQ(difference(decoded(decoder, jpeg), by_opencv(jpeg)), 0);
  const StickyFault fault;
  for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(difference(decoded(decoder, jpeg), by_opencv(jpeg)), 0);
  EXPECT_EQ(decoder.frames_by_kernels(), 1);
  EXPECT_NE(decoder.device_failure(), "");
}

TEST(CameraJpegDevice, ACameraForTheGpuGivesPlainFramesAndAGapForADamagedOne) {
  const std::string jpeg = jpeg_of(scene());
  PretendCamera camera({.pixels = {320, 240, V4L2_PIX_FMT_MJPEG}});
  for (const std::string& bytes : {jpeg, jpeg.substr(0, jpeg.size() / 2), jpeg}) camera.send({bytes});
  const auto source = open_source(camera.path(), {.pin = true});
  for (const i64 index : {0, 2}) {
    const FrameHandle frame = source->read();
    EXPECT_EQ(frame->index, index);
    EXPECT_EQ(difference(pixels(frame), by_opencv(jpeg)), 0);
  }
  const std::string warnings = warnings_of(*source);
  EXPECT_THAT(warnings, HasSubstr("torn or damaged"));
  EXPECT_EQ(warnings.find("decoded on the CPU") == std::string::npos, why_no_gpu().empty());
}

}  // namespace
}  // namespace voxscope::test
