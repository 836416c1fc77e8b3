#pragma once

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// Whether neighbouring pixels at these distances see one surface, and not the two sides of an edge.
VOXSCOPE_HD bool on_one_surface(float depth, float other, float focal) {
  constexpr float kSteepestSlope = 10, kNoise = 0.01F;
  return other > 0 && fabsf(other - depth) < depth * (kSteepestSlope / focal + kNoise);
}

/// The piece of surface that a pixel sees, in metres.
struct Patch {
  Vec3f centre, across, down;

  VOXSCOPE_HD bool exists() const { return centre.z > 0; }
};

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

  /// A pixel that shares its surface with no neighbour in its row, or none in its column, has none. Sensors
  /// give such readings in mid-air at edges.
  VOXSCOPE_HD Patch patch_at(int x, int y) const {
    const float depth = measured(x, y);
    if (depth == 0) return {};
    const Vec3f centre = point(x, y, depth);
    bool is_stray = false;
    const auto tangent = [&](int dx, int dy) {
      Vec3f sum;
      float sides = 0;
      for (int side = -1; side <= 1; side += 2) {
        const float other = measured_at(x + side * dx, y + side * dy);
        if (!on_one_surface(depth, other, pinhole.fx)) continue;
        sum = sum + (point(x + side * dx, y + side * dy, other) - centre) * static_cast<float>(side);
        ++sides;
      }
      is_stray = is_stray || sides == 0;
      return sum * (1 / greater(sides, 1));
    };
    const Patch patch{centre, tangent(1, 0), tangent(0, 1)};
    return is_stray ? Patch{} : patch;
  }
};

}  // namespace voxscope
