#include "app/capture/mat.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "gpu/core/error.hpp"

namespace voxscope {
namespace {

/// In the order of PixelFormat.
constexpr std::array<int, 5> kTypes{CV_8UC1, CV_16UC1, CV_32FC1, CV_8UC3, CV_16UC3};

cv::Mat wrap(const FrameView& view, int type) {
  return {view.size.height, view.size.width, type, const_cast<std::byte*>(view.data), view.pitch};
}

}  // namespace

cv::Mat as_mat(const FrameView& view) { return wrap(view, kTypes.at(static_cast<std::size_t>(view.format))); }

FrameView as_view(const cv::Mat& mat, std::string_view source) {
  const auto* const type = std::ranges::find(kTypes, mat.type());
  if (type == kTypes.end()) {
    throw Error(fmt::format("{}: pixels of type {} are not supported; save it with 8 or 16 bits a channel",
                            source, cv::typeToString(mat.type())));
  }
  return {reinterpret_cast<const std::byte*>(mat.data),
          {mat.cols, mat.rows},
          mat.step[0],
          static_cast<PixelFormat>(type - kTypes.begin())};
}

cv::Mat mat_of(const Picture& picture) {
  if (!picture.rgba) return as_mat(picture.view);
  cv::Mat bgr;
  cv::cvtColor(wrap(picture.view, CV_8UC4), bgr, cv::COLOR_RGBA2BGR);
  return bgr;
}

cv::Mat eight_bit(const cv::Mat& mat) {
  if (mat.depth() == CV_8U) return mat;
  double low = 0, high = 0;
  cv::minMaxLoc(mat.reshape(1), &low, &high);
  low = std::min(low, 0.0);
  const double scale = high > low ? 255 / (high - low) : 0;
  cv::Mat result;
  mat.convertTo(result, CV_8U, scale, -low * scale);
  return result;
}

}  // namespace voxscope
