#pragma once

#include "app/calibration/fields.hpp"
#include "app/calibration/rig.hpp"

namespace voxscope {

/// Those of a file's cameras that took these images. Throws an Error if that is not clear, or one is missing.
Rig rig_in(const Fields& fields, const CameraUse& use);

}  // namespace voxscope
