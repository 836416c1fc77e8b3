#pragma once

#include <filesystem>

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// Reads OpenCV's YAML, ROS's camera_info or Middlebury's calib.txt, with the file beside it where a tool
/// splits a pair's over two. Throws an Error that names the file.
Calibration read_calibration(const std::filesystem::path& file);

}  // namespace voxscope
