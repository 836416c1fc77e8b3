#include "app/sources/mat.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

/// In the order of PixelFormat.
constexpr std::array<int, 6> kTypes{CV_8UC1, CV_16UC1, CV_32FC1, CV_8UC3, CV_16UC3, CV_32FC3};

}  // namespace

cv::Mat as_mat(const FrameView& view) {
  return {view.size.height, view.size.width, kTypes.at(static_cast<std::size_t>(view.format)),
          const_cast<std::byte*>(view.data), view.pitch};
}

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

bool has_equal_channels(const FrameView& view) {
  if (!is_colour(view.format)) return false;
  std::array<cv::Mat, 3> planes;
  cv::split(as_mat(view), planes.data());
  // As bytes, so that a NaN equals itself.
  const auto equals_first = [&](const cv::Mat& plane) {
    return std::equal(plane.datastart, plane.dataend, planes[0].datastart);
  };
  return equals_first(planes[1]) && equals_first(planes[2]);
}

}  // namespace voxscope
