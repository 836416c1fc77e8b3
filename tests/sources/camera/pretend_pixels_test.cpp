#include <opencv2/imgproc.hpp>

#include "app/sources/camera/pixel_formats.hpp"
#include "tests/sources/camera/pretend_camera.hpp"
#include "tests/sources/footage.hpp"

namespace voxscope::test {
namespace {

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

}  // namespace
}  // namespace voxscope::test
