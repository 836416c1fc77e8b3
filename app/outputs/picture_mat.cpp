#include "app/outputs/picture_mat.hpp"

#include <opencv2/imgproc.hpp>

#include "app/sources/mat.hpp"

namespace voxscope {

cv::Mat mat_of(const Picture& picture) {
  if (!picture.rgba) return as_mat(picture.view);
  cv::Mat bgr;
  const FrameView& view = picture.view;
  cv::cvtColor(
      cv::Mat(view.size.height, view.size.width, CV_8UC4, const_cast<std::byte*>(view.data), view.pitch), bgr,
      cv::COLOR_RGBA2BGR);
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
