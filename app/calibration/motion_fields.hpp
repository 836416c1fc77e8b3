#pragma once

#include "app/calibration/fields.hpp"
#include "app/calibration/rig.hpp"

namespace voxscope {

/// What leads from one camera's axes to another's. Nothing if the file does not say, and an Error if it says
/// only a part. `first` is the left camera, the depth sensor, or the one with the lower number.
std::optional<Motion> motion_in(const Fields& fields, const std::string& first, const std::string& second);

/// Whether the file turns this camera's picture to rectify it with another's.
bool is_half_of_pair(const Fields& fields, const std::string& camera);

}  // namespace voxscope
