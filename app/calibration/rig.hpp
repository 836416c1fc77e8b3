#pragma once

#include <opencv2/core.hpp>

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// In OpenCV's terms, as doubles. What is unknown is empty.
struct Lens {
  cv::Mat matrix, distortion;
  cv::Mat rectification, projection;
};

/// A calibrated camera, or two.
struct Rig {
  Size2 size;
  Lens left, right;
  cv::Mat rotation, translation;  ///< From the left camera's axes to the right one's, in metres.
  bool is_fisheye = false;
  // Of a pair that is rectified already.
  double baseline_m = 0, disparity_offset = 0;
  int disparities = 0;
};

/// Throws an Error if the rig is for frames of another size, or cannot be rectified.
CameraModel model_of(Rig rig, Size2 frame, bool is_pair);

}  // namespace voxscope
