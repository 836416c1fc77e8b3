#pragma once

#include "core/frames/source_info.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// Whether the settings hold positions or lengths in pixels, which another frame size would shift.
bool has_pixel_places(const Settings& settings);

/// The size to open a camera at: its calibration's, else the one that is asked for, else for people the best
/// that keeps the rate. Empty: the size that it has. `has_partner`: a second camera gives the right eye.
Size2 camera_size_for(const std::vector<CameraMode>& offered, const Settings& settings, bool has_partner,
                      bool has_gpu);

/// For a depth camera beside a colour one of the settings' size: the size that a calibration of both sensors
/// is for, else the colour's.
Size2 depth_size_for(const std::vector<CameraMode>& offered, const Settings& settings);

}  // namespace voxscope
