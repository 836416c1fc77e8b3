#include "app/sources/camera/pixel_formats.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "app/sources/mat.hpp"

namespace voxscope {
namespace {

enum class Packing {
  Yuv422,      ///< Two pixels in four bytes.
  SemiPlanar,  ///< Luma, then U and V in turns at half the size.
  Planar,      ///< Luma, then a plane each of U and V at half the size.
  Rgb,
  Jpeg,
  Bayer,
  Grey8,
  Grey16,
};

struct Format {
  std::string_view name;
  Packing packing;
  int y = 0, u = 0, v = 0;  ///< The place of each among its neighbours: bytes, or planes of chroma.
  int conversion = -1;      ///< OpenCV's, to BGR.
};

/// In order of preference.
constexpr auto kFormats = std::to_array<Format>({
    {"YUYV", Packing::Yuv422, 0, 1, 3},
    {"UYVY", Packing::Yuv422, 1, 0, 2},
    {"YVYU", Packing::Yuv422, 0, 3, 1},
    {"BGR3", Packing::Rgb},
    {.name = "RGB3", .packing = Packing::Rgb, .conversion = cv::COLOR_RGB2BGR},
    {"NV12", Packing::SemiPlanar, 0, 0, 1},
    {"NV21", Packing::SemiPlanar, 0, 1, 0},
    {"YU12", Packing::Planar, 0, 0, 1},
    {"YV12", Packing::Planar, 0, 1, 0},
    {"MJPG", Packing::Jpeg},
    {"JPEG", Packing::Jpeg},
    {.name = "BA81", .packing = Packing::Bayer, .conversion = cv::COLOR_BayerBGGR2BGR},
    {.name = "GBRG", .packing = Packing::Bayer, .conversion = cv::COLOR_BayerGBRG2BGR},
    {.name = "GRBG", .packing = Packing::Bayer, .conversion = cv::COLOR_BayerGRBG2BGR},
    {.name = "RGGB", .packing = Packing::Bayer, .conversion = cv::COLOR_BayerRGGB2BGR},
    {"Y16", Packing::Grey16},
    {"Z16", Packing::Grey16},
    {"GREY", Packing::Grey8},
    {"Y12", Packing::Grey16},
    {"Y10", Packing::Grey16},
});

const Format* format_named(std::string_view name) { return std::ranges::find(kFormats, name, &Format::name); }

constexpr double kBlack = 16, kLumaGain = 255.0 / 219, kChromaGain = 255.0 / 224;

/// From (Y, U, V, 1) to (B, G, R).
cv::Matx34f colour_matrix(const BufferLayout& layout) {
  const double red = layout.red_share, blue = layout.blue_share, green = 1 - red - blue;
  const double luma = layout.full_range ? 1 : kLumaGain, chroma = layout.full_range ? 1 : kChromaGain;
  const double from_u = 2 * (1 - blue) * chroma, from_v = 2 * (1 - red) * chroma;
  cv::Matx34d matrix(luma, from_u, 0, 0,                                      //
                     luma, -from_u * blue / green, -from_v * red / green, 0,  //
                     luma, 0, from_v, 0);
  for (int row = 0; row < 3; ++row)
    matrix(row, 3) = -luma * (layout.full_range ? 0 : kBlack) - 128 * (matrix(row, 1) + matrix(row, 2));
  return matrix;
}

/// Where one of Y, U and V lies in a buffer.
struct Samples {
  std::size_t start, pitch, step;

  std::size_t end(int columns, int rows) const {
    return start + (rows - 1) * pitch + (columns - 1) * step + 1;
  }
};

bool convert_yuv(const Format& format, const BufferLayout& layout, std::span<const u8> bytes, cv::Mat& bgr) {
  const bool packed = format.packing == Packing::Yuv422;
  const int pairs = divide_up(bgr.cols, 2), chroma_rows = packed ? bgr.rows : divide_up(bgr.rows, 2);
  const std::size_t pitch = std::max<std::size_t>(layout.pitch, packed ? 4 * pairs : bgr.cols);
  const auto chroma = [&](std::size_t place) -> Samples {
    if (packed) return {place, pitch, 4};
    if (format.packing == Packing::SemiPlanar) return {pitch * bgr.rows + place, pitch, 2};
    const auto half = divide_up<std::size_t>(pitch, 2);
    return {pitch * bgr.rows + place * half * chroma_rows, half, 1};
  };
  const Samples y{static_cast<std::size_t>(format.y), pitch, packed ? 2U : 1U};
  const Samples u = chroma(format.u), v = chroma(format.v);
  if (bytes.size() <
      std::max({y.end(bgr.cols, bgr.rows), u.end(pairs, chroma_rows), v.end(pairs, chroma_rows)}))
    return false;

  const cv::Matx34f matrix = colour_matrix(layout);
  cv::parallel_for_(
      {0, bgr.rows},
      [&](const cv::Range& rows) {
        cv::Mat yuv(1, bgr.cols, CV_8UC3);
        for (int row = rows.start; row < rows.end; ++row) {
          const int chroma_row = packed ? row : row / 2;
          const u8 *ys = &bytes[y.start + row * y.pitch], *us = &bytes[u.start + chroma_row * u.pitch],
                   *vs = &bytes[v.start + chroma_row * v.pitch];
          u8* to = yuv.data;
          for (std::size_t x = 0, width = bgr.cols, y_step = y.step, step = u.step; x < width; ++x) {
            *to++ = ys[x * y_step];
            *to++ = us[x / 2 * step];
            *to++ = vs[x / 2 * step];
          }
          cv::transform(yuv, bgr.row(row), matrix);
        }
      },
      bgr.rows / 64.0);
  return true;
}

}  // namespace

std::string fourcc_name(u32 code) {
  std::string name(reinterpret_cast<const char*>(&code), sizeof code);
  return name.erase(name.find_last_not_of(' ') + 1);
}

u32 fourcc_code(std::string name) {
  u32 code = 0;
  name.resize(sizeof code, ' ');
  std::memcpy(&code, name.data(), sizeof code);
  return code;
}

bool is_readable_format(std::string_view name) { return format_named(name) != kFormats.end(); }
bool is_jpeg_format(std::string_view name) { return format_named(name)->packing == Packing::Jpeg; }
int format_rank(std::string_view name) { return static_cast<int>(format_named(name) - kFormats.begin()); }

PixelFormat pixels_of_format(std::string_view name) {
  const Packing packing = format_named(name)->packing;
  if (packing == Packing::Grey16) return PixelFormat::Grey16;
  return packing == Packing::Grey8 ? PixelFormat::Grey8 : PixelFormat::Bgr8;
}

bool convert_buffer(const BufferLayout& layout, std::span<const u8> bytes, const Slot& slot) {
  const Format& format = *format_named(layout.format);
  cv::Mat picture = as_mat(slot.frame->view);
  if (format.packing < Packing::Rgb) return convert_yuv(format, layout, bytes, picture);

  const int type = format.packing == Packing::Bayer ? CV_8UC1 : picture.type();
  const std::size_t row_bytes = picture.cols * CV_ELEM_SIZE(type), pitch = std::max(layout.pitch, row_bytes);
  if (bytes.size() < (picture.rows - 1) * pitch + row_bytes) return false;
  const cv::Mat stored(picture.size(), type, const_cast<u8*>(bytes.data()), pitch);
  if (format.conversion < 0)
    stored.copyTo(picture);
  else
    cv::cvtColor(stored, picture, format.conversion);
  if (format.packing == Packing::Rgb && !layout.full_range)
    picture.convertTo(picture, -1, kLumaGain, -kBlack * kLumaGain);
  return true;
}

YuvPacking packing_of(const BufferLayout& layout) {
  if (layout.size.width % 2 != 0 || layout.size.height % 2 != 0) return YuvPacking::None;
  if (layout.format == "YUYV") return YuvPacking::Yuyv;
  return layout.format == "NV12" ? YuvPacking::Nv12 : YuvPacking::None;
}

YuvMatrix yuv_matrix_of(const BufferLayout& layout) {
  // As cv::transform takes bytes.
  constexpr int kBits = 10;
  const cv::Matx34f exact = colour_matrix(layout);
  YuvMatrix matrix{.sum_bits = kBits};
  for (int row = 0; row < 3; ++row) {
    for (int term = 0; term < 3; ++term) matrix.gains[row][term] = cvRound(exact(row, term) * (1 << kBits));
    matrix.offsets[row][0] = cvRound((exact(row, 3) + 0.5F) * (1 << kBits));
  }
  return matrix;
}

bool copy_yuv(const BufferLayout& layout, std::span<const u8> bytes, const Slot& slot) {
  const FrameView& view = slot.frame->view;
  const int rows = view.size.height + view.chroma_rows();
  const std::size_t pitch = std::max(layout.pitch, view.pitch);
  if (bytes.size() < (rows - 1) * pitch + view.pitch) return false;
  for (int row = 0; row < rows; ++row) std::memcpy(slot.row<u8>(row), &bytes[row * pitch], view.pitch);
  return true;
}

}  // namespace voxscope
