#pragma once

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// A depth sensor that lies beside the camera that takes the picture.
struct DepthSensor {
  Pinhole pinhole;  ///< Of its image, once that is corrected.
  // Its axes and its place, in the axes of the picture's camera and in metres.
  Vec3f right, down, forwards, position;

  /// The point at this depth behind a place in its image, in the axes of the picture's camera.
  VOXSCOPE_HD Vec3f point(float x, float y, float depth) const {
    const Vec3f ray = pinhole.ray(x, y);
    return (right * ray.x + down * ray.y + forwards) * depth + position;
  }
};

}  // namespace voxscope
