#pragma once

#include <vector>

#include "core/source_info.hpp"

namespace voxscope {

/// The devices that capture video, without metadata nodes, by number. One that is forbidden is listed
/// with its problem. Waking a USB camera can take a second, so the window calls this on another thread.
std::vector<CameraDevice> list_cameras();

}  // namespace voxscope
