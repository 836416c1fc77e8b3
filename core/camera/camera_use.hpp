#pragma once

#include <optional>
#include "core/camera/camera_model.hpp"

namespace voxscope {

/// The images that a calibration is to describe, and what the user has said of them.
struct CameraUse {
  Size2 size;
  bool is_pair = false;
  bool is_depth = false;  ///< The picture is a depth image.
  Size2 depth{};          ///< Of the depth image beside the picture. Empty if there is none.
  bool is_swapped = false;
  bool is_cropped = false;
  std::optional<float> baseline_m{};
  bool operator==(const CameraUse&) const = default;
};

/// Throws an Error if a pinhole seems not to be for whole frames of this size. `is_sized` says that its file
/// gives that size, so only a gross misfit counts.
void check_pinhole(const Pinhole& pinhole, Size2 size, bool is_sized);

}  // namespace voxscope
