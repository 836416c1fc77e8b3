#pragma once

#include <vector>

#include "core/frames/source_info.hpp"

namespace voxscope {

/// The devices that capture video, without metadata nodes, by number. One that is forbidden, or needs
/// libcamera, is listed with its problem. Waking a USB camera can take a second, so the window calls this on
/// another thread.
std::vector<CameraDevice> list_cameras();
/// The same, of these N in /dev/videoN.
std::vector<CameraDevice> cameras_among(std::vector<int> numbers);

}  // namespace voxscope
