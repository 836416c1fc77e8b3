#include "app/outputs/picture_mat.hpp"

#include <opencv2/imgproc.hpp>

#include "app/sources/mat.hpp"

namespace voxscope {

cv::Mat mat_of(const Picture& picture, bool keeps_alpha) {
  if (!picture.rgba) return as_mat(picture.view);
  const FrameView& view = picture.view;
  const cv::Mat rgba(view.size.height, view.size.width, CV_8UC4, const_cast<std::byte*>(view.data),
                     view.pitch);
  cv::Mat result;
  cv::extractChannel(rgba, result, 3);
  const bool is_opaque = cv::countNonZero(~result) == 0;
  if (is_opaque || keeps_alpha) {
    cv::cvtColor(rgba, result, is_opaque ? cv::COLOR_RGBA2BGR : cv::COLOR_RGBA2BGRA);
  } else {
    cv::cvtColor(rgba, result, cv::COLOR_RGBA2mRGBA);
    cv::cvtColor(result, result, cv::COLOR_RGBA2BGR);
  }
  return result;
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
  const int channels = CV_MAT_CN(type);
  if ((image.channels() == 1) != (channels == 1))
    cv::cvtColor(image, image, channels == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_GRAY2BGR);
  if (image.channels() < channels) cv::cvtColor(image, image, cv::COLOR_BGR2BGRA);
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
