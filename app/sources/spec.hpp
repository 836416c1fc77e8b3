#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/geometry.hpp"

namespace voxscope {

// How the text of a SOURCE is read.

bool is_url(std::string_view spec);
/// "camera:N", or a path to a V4L2 device, whether or not it is plugged in.
bool is_camera(const std::string& spec);
/// "gst:PIPELINE".
bool is_gstreamer(std::string_view spec);
bool is_demo(std::string_view spec);

/// Whether it has a shell's wildcards, and no file has that very name.
bool is_pattern(const std::string& spec);
/// A folder with the TUM RGB-D benchmark's lists, rgb.txt and depth.txt.
bool is_tum_folder(const std::string& spec);

}  // namespace voxscope
