#pragma once

#include <filesystem>

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// Reads a calibration of any kind that docs/depth.md lists, with the file beside it where a tool splits a
/// pair's over two. Throws an Error that names the file.
Calibration read_calibration(const std::filesystem::path& file);

}  // namespace voxscope
