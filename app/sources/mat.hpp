#pragma once

#include <opencv2/core.hpp>

#include "core/frames/frame.hpp"

namespace voxscope {

// Between voxscope's views and OpenCV's, without copying unless stated.

/// An OpenCV call that is given this as its output silently reallocates it unless size and type agree.
cv::Mat as_mat(const FrameView& view);
/// Throws an Error that names `source` if no PixelFormat matches.
FrameView as_view(const cv::Mat& mat, std::string_view source);

/// Whether it is grey that was saved as colour.
bool has_equal_channels(const FrameView& view);

}  // namespace voxscope
