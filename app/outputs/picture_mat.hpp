#pragma once

#include <opencv2/core.hpp>

#include "app/outputs/picture.hpp"

namespace voxscope {

/// Grey or BGR. A rendered view is copied, and laid over black. With `keeps_alpha`, one that is not opaque
/// is BGRA instead.
cv::Mat mat_of(const Picture& picture, bool keeps_alpha = false);
/// Deeper pixels are stretched so that the brightest is white.
cv::Mat eight_bit(const cv::Mat& mat);
/// `image` as a picture of this size and type, with black bars where the shapes differ.
cv::Mat fitted(cv::Mat image, cv::Size size, int type);

}  // namespace voxscope
