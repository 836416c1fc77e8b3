#pragma once

#include <optional>

#include "app/calibration/lens.hpp"
#include "core/camera/camera_use.hpp"

namespace voxscope {

/// Leads from one camera's axes to another's.
struct Motion {
  cv::Matx33d rotation = cv::Matx33d::eye();
  cv::Vec3d translation{};
  bool is_in_metres = false;  ///< Else that is only likely.

  Motion inverse() const { return {rotation.t(), -(rotation.t() * translation), is_in_metres}; }
  /// `first`, and then this.
  Motion operator*(const Motion& first) const {
    return {rotation * first.rotation, rotation * first.translation + translation};
  }
};

/// The calibrated cameras of a frame set.
struct Rig {
  Lens picture;
  std::optional<Lens> partner{};  ///< The right eye of a pair, else a depth sensor.
  Motion motion{};                ///< From the picture's axes to the partner's.
};

/// Throws an Error unless a calibration's `own` size is empty, or that of these `images`.
void check_size(Size2 own, Size2 size, const char* images);

/// Throws an Error if the rig is for other frames, or is not plausible.
CameraModel model_of(Rig rig, const CameraUse& use);

}  // namespace voxscope
