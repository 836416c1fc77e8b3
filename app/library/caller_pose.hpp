#pragma once

#include "core/camera/pose.hpp"

namespace voxscope {

/// From the 16 numbers of a 4x4 matrix, row by row. Throws an Error unless it is a rigid motion.
CameraPose caller_pose(const double* matrix);

}  // namespace voxscope
