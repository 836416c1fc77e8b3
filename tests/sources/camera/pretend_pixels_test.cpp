#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <random>

#include "app/sources/camera/motion_jpeg.hpp"
#include "app/sources/camera/pixel_formats.hpp"
#include "tests/sources/camera/pretend_camera.hpp"
#include "tests/sources/footage.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

/// The rows of a picture, each padded to `pitch` bytes.
std::string padded(const cv::Mat& picture, std::size_t pitch) {
  std::string bytes;
  for (int y = 0; y < picture.rows; ++y) {
    bytes.append(picture.ptr<char>(y), picture.cols * picture.elemSize());
    bytes.resize((y + 1) * pitch, '\xAA');
  }
  return bytes;
}

cv::Mat received(const v4l2_pix_format& format, const std::string& bytes) {
  PretendCamera camera({.pixels = format});
  camera.send({bytes});
  const auto source = open_source(camera.path());
  cv::Mat picture = pixels(source->read()).clone();
  EXPECT_EQ(warnings_of(*source), "");
  return picture;
}

TEST(CameraPixels, GreyAndDepthKeepTheirValuesAtAnyWidthAndPitch) {
  for (const auto& [name, type] :
       {std::pair{"GREY", CV_8UC1}, {"Z16", CV_16UC1}, {"Y16", CV_16UC1}, {"BGR3", CV_8UC3}}) {
    const cv::Mat picture = noise_picture(642, 480, type);
    for (const u32 padding : {0, 2, 62}) {
      const u32 pitch = 642 * picture.elemSize() + padding;
      EXPECT_EQ(
          difference(received({642, 480, fourcc_code(name), 0, pitch}, padded(picture, pitch)), picture), 0)
          << name << " " << padding;
    }
  }
}

TEST(CameraPixels, PackedYuvMatchesOpenCvAtAnyWidthAndPitch) {
  for (const auto& [name, code] : {std::pair{"YUYV", cv::COLOR_YUV2BGR_YUYV},
                                   {"UYVY", cv::COLOR_YUV2BGR_UYVY},
                                   {"YVYU", cv::COLOR_YUV2BGR_YVYU}}) {
    for (const auto& [width, height, pitch] :
         {std::array{854U, 480U, 1708U}, {854U, 480U, 1728U}, {1366U, 768U, 2752U}}) {
      const cv::Mat stored = cv::max(noise_picture(width, height, CV_8UC2), cv::Scalar::all(16));
      cv::Mat expected;
      cv::cvtColor(stored, expected, code);
      EXPECT_LE(
          difference(received({width, height, fourcc_code(name), 0, pitch}, padded(stored, pitch)), expected),
          1)
          << name << " " << pitch;
    }
  }
}

TEST(CameraPixels, PlanarYuvMatchesOpenCvWithPaddedRows) {
  constexpr int kWidth = 854, kHeight = 48, kPitch = 896;
  const cv::Mat stored = cv::max(noise_picture(kWidth, kHeight * 3 / 2, CV_8UC1), 16);
  const std::string planes = padded(stored.rowRange(0, kHeight), kPitch) +
                             padded(stored.rowRange(kHeight, stored.rows).reshape(1, kHeight), kPitch / 2);
  for (const auto& [name, code] : {std::pair{"NV12", cv::COLOR_YUV2BGR_NV12},
                                   {"NV21", cv::COLOR_YUV2BGR_NV21},
                                   {"YU12", cv::COLOR_YUV2BGR_I420},
                                   {"YV12", cv::COLOR_YUV2BGR_YV12}}) {
    cv::Mat expected;
    cv::cvtColor(stored, expected, code);
    const std::string bytes = name[0] == 'N' ? padded(stored, kPitch) : planes;
    EXPECT_LE(difference(received({kWidth, kHeight, fourcc_code(name), 0, kPitch}, bytes), expected), 1)
        << name;
  }
}

TEST(CameraPixels, ColoursFollowTheDriversColourSpaceAndRange) {
  struct Case {
    u32 space, encoding, range;
    u8 y, u, v;  ///< RGB (0, 200, 0), by the standard's own equations.
  };
  for (const Case& stated : std::initializer_list<Case>{
           {V4L2_COLORSPACE_DEFAULT, 0, 0, 117, 70, 54},
           {V4L2_COLORSPACE_SRGB, 0, 0, 117, 70, 54},
           {V4L2_COLORSPACE_JPEG, 0, 0, 117, 62, 44},
           {V4L2_COLORSPACE_REC709, 0, 0, 139, 60, 48},
           {V4L2_COLORSPACE_REC709, V4L2_YCBCR_ENC_601, 0, 117, 70, 54},
           {V4L2_COLORSPACE_SRGB, V4L2_YCBCR_ENC_709, V4L2_QUANTIZATION_FULL_RANGE, 143, 51, 37},
           {V4L2_COLORSPACE_BT2020, 0, 0, 132, 65, 47}}) {
    v4l2_pix_format format{
        .width = 2, .height = 1, .pixelformat = V4L2_PIX_FMT_YUYV, .colorspace = stated.space};
    format.ycbcr_enc = stated.encoding;
    format.quantization = stated.range;
    const std::array bytes{stated.y, stated.u, stated.y, stated.v};
    EXPECT_LE(difference(received(format, {bytes.begin(), bytes.end()}), cv::Mat(1, 2, CV_8UC3, {0, 200, 0})),
              1)
        << stated.space << " " << stated.encoding;
  }
  const v4l2_pix_format studio{.width = 1,
                               .height = 1,
                               .pixelformat = V4L2_PIX_FMT_RGB24,
                               .quantization = V4L2_QUANTIZATION_LIM_RANGE};
  EXPECT_EQ(received(studio, "\xEB\x10\x10").at<cv::Vec3b>(0), cv::Vec3b(0, 0, 255));
}

std::string jpeg_of(const cv::Mat& picture, const std::vector<int>& options = {}) {
  std::vector<u8> bytes;
  cv::imencode(".jpg", picture, bytes, options);
  return {bytes.begin(), bytes.end()};
}

cv::Mat by_opencv(const std::string& jpeg) {
  return cv::imdecode(std::vector<u8>(jpeg.begin(), jpeg.end()), cv::IMREAD_COLOR);
}

/// Empty if it is taken for damaged.
cv::Mat decoded(const std::string& jpeg) {
  FramePool pool;
  const Slot slot =
      decode_motion_jpeg({reinterpret_cast<const u8*>(jpeg.data()), jpeg.size()}, [&](Size2 size) {
        check_frame_size(size.width, size.height, "");
        return pool.acquire(size, PixelFormat::Bgr8);
      });
  return slot.frame ? pixels(slot.frame).clone() : cv::Mat();
}

cv::Mat scene() {
  cv::Mat picture;
  cv::resize(noise_picture(40, 30, CV_8UC3), picture, {320, 240}, 0, 0, cv::INTER_CUBIC);
  return picture;
}

const std::vector<int> kRestarts{cv::IMWRITE_JPEG_RST_INTERVAL, 20};

std::string with(std::string jpeg, const std::string& spare, const char* before_marker) {
  return jpeg.insert(jpeg.rfind(before_marker), spare);
}

TEST(CameraJpeg, TheHabitsOfGoodCamerasChangeNothingAndPrintNothing) {
  const std::string jpeg = jpeg_of(scene(), kRestarts);
  std::string no_tables = jpeg;
  no_tables.erase(jpeg.find("\xFF\xC4"), jpeg.find("\xFF\xDD") - jpeg.find("\xFF\xC4"));
  const std::string no_end = jpeg.substr(0, jpeg.size() - 2), zeros(700, '\0');
  const cv::Mat expected = by_opencv(jpeg);
  ::testing::internal::CaptureStderr();
  int count = 0;
  for (const std::string& bytes :
       {jpeg, with(jpeg, "\x12\x34", "\xFF\xD9"), with(jpeg, "thirty spare bytes, give or take", "\xFF\xD3"),
        with(jpeg, zeros, "\xFF\xD9"), with(jpeg, zeros, "\xFF\xD5"),
        with(jpeg, std::string(700, 'U'), "\xFF\xD9"), with(jpeg, "abc", "\xFF\xDA"), jpeg + zeros, no_tables,
        no_end, no_end + zeros})
    EXPECT_EQ(difference(received({320, 240, V4L2_PIX_FMT_MJPEG}, bytes), expected), 0) << count++;
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");

  const std::string flat = jpeg_of(cv::Mat::zeros(480, 640, CV_8UC3), {cv::IMWRITE_JPEG_OPTIMIZE, 1});
  ASSERT_THAT(flat, HasSubstr(std::string(200, '\0')));
  EXPECT_EQ(difference(decoded(flat), by_opencv(flat)), 0);
}

TEST(CameraJpeg, AHoleAnywhereIsNoticed) {
  std::mt19937 random(1);
  for (const std::string& jpeg : {jpeg_of(scene()), jpeg_of(scene(), kRestarts)}) {
    for (int trial = 0; trial < 100; ++trial) {
      const std::size_t length = 512 + random() % 3000, at = 700 + random() % (jpeg.size() - 710 - length);
      // JPEG has no checksum, and after a small cut the rest now and then decodes to the right length.
      EXPECT_TRUE(decoded(std::string(jpeg).erase(at, length)).empty() || length < 1024)
          << at << "+" << length;
      EXPECT_TRUE(decoded(std::string(jpeg).replace(at, length, length, '\0')).empty())
          << at << "+" << length;
      EXPECT_TRUE(decoded(std::string(jpeg).insert(at, jpeg, at, length)).empty()) << at << "+" << length;
      EXPECT_TRUE(decoded(jpeg.substr(0, at)).empty()) << at;
    }
  }
  EXPECT_TRUE(decoded("").empty());
}

}  // namespace
}  // namespace voxscope::test
