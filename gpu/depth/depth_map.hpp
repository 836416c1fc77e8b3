#pragma once

#include "core/camera_model.hpp"

namespace voxscope {

/// The distance of each pixel of the picture along the camera's axis, in metres. 0: it has none, or lies
/// outside the depth range.
struct DepthMap {
  DeviceView<const float> metres;
  DeviceView<const float> measured;  ///< The same without the holes that stereo fills in.
  DeviceView<const float>
      disparities;  ///< In pixels, and infinite where there is none. Without data for a sensor.
  Pinhole pinhole;
  bool has_colours = true;  ///< False if the picture is the depth image itself.

  VOXSCOPE_HD Vec3f point(int x, int y, float depth) const {
    return pinhole.ray(static_cast<float>(x), static_cast<float>(y)) * depth;
  }
  /// 0 outside the picture.
  VOXSCOPE_HD float measured_at(int x, int y) const {
    return measured.extent.contains({x, y, 0}) ? measured(x, y) : 0;
  }
};

}  // namespace voxscope
