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

cv::Mat fitted(cv::Mat image, cv::Size size, int type) {
  if (image.depth() != CV_MAT_DEPTH(type)) image = eight_bit(image);
  if (image.depth() != CV_MAT_DEPTH(type)) image.convertTo(image, CV_16U, 257);
  if (image.channels() != CV_MAT_CN(type))
    cv::cvtColor(image, image, image.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_BGR2GRAY);
  if (image.size() == size) return image;

  const double scale = std::min(1.0 * size.width / image.cols, 1.0 * size.height / image.rows);
  const cv::Size inner(std::max(1, cvRound(image.cols * scale)), std::max(1, cvRound(image.rows * scale)));
  cv::Mat canvas = cv::Mat::zeros(size, type);
  const cv::Point corner((size.width - inner.width) / 2, (size.height - inner.height) / 2);
  cv::resize(image, canvas(cv::Rect(corner, inner)), inner, 0, 0,
             scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  return canvas;
}

}  // namespace voxscope
