#pragma once

#include "core/camera/pose.hpp"
#include "core/settings/viewpoint.hpp"

namespace voxscope {

/// Frames a box of voxels from behind a camera, whose y points down. `focus` is in the same voxels as `box`.
inline SceneFrame frame_behind(const Pose& camera, Range<Vec3i> box, Range<Vec3f> focus, float yaw,
                               float pitch) {
  const Vec3i size = box.high - box.low;
  return {.size = {size.x, size.y, size.z},
          .z_up = true,
          .home_yaw = yaw,
          .home_pitch = pitch,
          .upright = {camera.turned({1, 0, 0}), camera.turned({0, 0, 1}), camera.turned({0, -1, 0})},
          .focus = {focus.low - box.low.as<float>(), focus.high - box.low.as<float>()}};
}

}  // namespace voxscope
