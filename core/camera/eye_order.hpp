#pragma once

#include "core/camera/camera_model.hpp"
#include "core/frames/frame.hpp"

namespace voxscope {

enum class EyeOrder { Unclear, Right, Swapped, TooNear };

/// Whether a pair on the host matches better as it is given, with its eyes exchanged, or beyond the
/// disparities that are searched.
EyeOrder eye_order(const FrameView& left, const FrameView& right, const CameraModel& camera);

}  // namespace voxscope
