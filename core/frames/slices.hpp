#pragma once

#include "core/frames/volume.hpp"

namespace voxscope {

/// Where a volume's three slices lie in one picture, in true proportions: XY, with YZ on its right and XZ
/// below. A slice is named by the axis that it lies across.
struct SliceLayout {
  explicit SliceLayout(const Volume& volume) : size(volume.size), is_z_up(!volume.is_picture_stack) {
    // Enough units that whole ones cover the picture closely.
    constexpr double kLongestSide = 2048;
    const Vec3<double> real = size.vec().as<double>() * volume.spacing.as<double>();
    const Vec3<double> units = real * (kLongestSide / greater(real.x, greater(real.y, real.z)));
    sides = greatest_of(units, thrice(1.0)).as<float>();
  }

  static constexpr float kGap = 40;
  Size3 size;
  bool is_z_up;
  Vec3f sides;  ///< Of the volume, in the picture's units.

  Size2 extent() const {
    return {static_cast<int>(sides.x + kGap + sides.z) + 1, static_cast<int>(sides.y + kGap + sides.z) + 1};
  }

  /// The slice at a position, or -1.
  VOXSCOPE_HD int slice_at(Vec2f at) const {
    const auto part = [&](float along, float side) {
      return along >= 0 && along < side ? 0 : (along >= side + kGap && along < side + kGap + sides.z ? 1 : 2);
    };
    const int column = part(at.x, sides.x);
    const int row = part(at.y, sides.y);
    if (column + row > 1) return -1;
    return column == 1 ? 0 : 2 - row;
  }

  /// The voxel of a slice through `crosshair` that is nearest to a position.
  VOXSCOPE_HD Vec3i voxel_at(int slice, Vec2f at, Vec3i crosshair) const {
    const auto index = [&](int axis, float along) {
      const auto count = static_cast<float>(size.vec()[axis]);
      return static_cast<int>(clamped(along / sides[axis] * count, 0.0F, count - 1));
    };
    if (slice == 0) return {crosshair.x, index(1, at.y), index(2, at.x - sides.x - kGap)};
    if (slice == 2) return {index(0, at.x), index(1, at.y), crosshair.z};
    const int down = index(2, at.y - sides.y - kGap);
    return {index(0, at.x), crosshair.y, is_z_up ? size.z - 1 - down : down};
  }

  /// The reverse, for a point in voxels whose edges are whole numbers.
  Vec2f place_of(int slice, Vec3f point) const {
    const Vec3f at = point / size.vec().as<float>() * sides;
    if (slice == 0) return {sides.x + kGap + at.z, at.y};
    return {at.x, slice == 2 ? at.y : sides.y + kGap + (is_z_up ? sides.z - at.z : at.z)};
  }
};

}  // namespace voxscope
