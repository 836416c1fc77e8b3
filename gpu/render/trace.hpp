#pragma once

#include "gpu/voxels/octree.hpp"

namespace voxscope {

constexpr float kFar = 3e37F;

struct Ray {
  Vec3f origin, direction;

  VOXSCOPE_HD Vec3f at(float t) const { return origin + direction * t; }
  VOXSCOPE_HD bool finite() const {
    const Vec3f sum = origin + direction;
    return fabsf(sum.x + sum.y + sum.z) < kFar;
  }
};

struct Hit {
  Vec3i voxel;
  float t = kFar;
  int axis = 0;  ///< Across the face that the ray came in by.

  VOXSCOPE_HD bool found() const { return t < kFar; }
};

/// One axis of a ray, mirrored so that it runs towards larger coordinates.
///
/// A cell is kept as the bits of the float 1.5 * 2^23 + its coordinate. Those are at once an integer
/// to mask and a float to compute with, so a step needs no conversion.
struct AxisWalk {
  static constexpr float kBias = 12582912;
  static constexpr int kBiasBits = 0x4B400000;

  float origin, speed, slowness;
  float low, high;  ///< The scene's bounds.
  int unmirror;
  int cell = 0;

  VOXSCOPE_HD AxisWalk(float ray_origin, float direction, int size)
      : origin(direction < 0 ? -ray_origin : ray_origin),
        speed(fabsf(direction)),
        slowness(1 / greater(speed, 1e-20F)),
        low(direction < 0 ? static_cast<float>(-size) : 0),
        high(direction < 0 ? 0 : static_cast<float>(size)),
        unmirror(direction < 0 ? kBiasBits - 1 : kBiasBits) {}

  VOXSCOPE_HD float time_at(float plane) const { return (plane - origin) * slowness; }
  VOXSCOPE_HD int voxel() const { return cell ^ unmirror; }
  VOXSCOPE_HD float time_leaving(int last_cell) const {
    return time_at(bits_as<float>(last_cell) - (kBias - 1));
  }

  VOXSCOPE_HD int cell_at(float t) const {
#ifdef __CUDA_ARCH__
    return __float_as_int(__fadd_rd(origin + speed * t, kBias));
#else
    return bits_as<int>(floorf(origin + speed * t) + kBias);
#endif
  }
  VOXSCOPE_HD void start(float t) {
    cell = clamped(cell_at(t), bits_as<int>(low + kBias), bits_as<int>(high + kBias) - 1);
  }
  /// Rounding can neither take the ray back nor out of the cell that it is crossing.
  VOXSCOPE_HD void move(float t, int last_cell, bool leaves) {
    cell = leaves ? last_cell + 1 : clamped(cell_at(t), cell, last_cell);
  }
};

/// The times at which a ray is within a box of voxels. Empty if `low` is not below `high`.
VOXSCOPE_HD Range<float> time_within(const Ray& ray, Size3 size) {
  const AxisWalk x(ray.origin.x, ray.direction.x, size.x);
  const AxisWalk y(ray.origin.y, ray.direction.y, size.y);
  const AxisWalk z(ray.origin.z, ray.direction.z, size.z);
  return {greater(greater(x.time_at(x.low), y.time_at(y.low)), greater(z.time_at(z.low), 0)),
          lesser(lesser(x.time_at(x.high), y.time_at(y.high)), z.time_at(z.high))};
}

/// The first voxel that a finite ray meets between two times.
///
/// Each turn of the one loop looks up the largest empty cell around the ray and crosses it, so no turn
/// is spent only on going down or up the tree, and a warp's rays stay in step. Every turn moves one axis on
/// and none back, so a finite ray takes at most as many as the scene's three sides have voxels.
VOXSCOPE_HD Hit walk(const Octree& tree, const Ray& ray, float from = 0, float until = kFar) {
  AxisWalk x(ray.origin.x, ray.direction.x, tree.size.x);
  AxisWalk y(ray.origin.y, ray.direction.y, tree.size.y);
  AxisWalk z(ray.origin.z, ray.direction.z, tree.size.z);
  const Range<float> within = time_within(ray, tree.size);
  const float end = lesser(within.high, until);
  float t = greater(within.low, from);
  float t_x = x.time_at(x.low);
  float t_y = y.time_at(y.low);
  x.start(t), y.start(t), z.start(t);

  while (t < end) {
    const Vec3i voxel{x.voxel(), y.voxel(), z.voxel()};
    const Brick brick = tree.brick_at(voxel);
    auto inside = static_cast<int>(brick.empty_bits);  // The low bits that differ within the empty cell.
    if (brick.leaves != 0) {
      u64 mask = brick.leaves;
      int bit = child_bit(voxel, 2);
      inside = 7;
      if (has_child(mask, bit)) {
        mask = tree.leaf_of(brick, bit);
        bit = child_bit(voxel, 0);
        inside = 1;
        if (has_child(mask, bit)) return {voxel, t, t == t_x ? 0 : (t == t_y ? 1 : 2)};
      }
      if (!octant_is_empty(mask, bit)) inside >>= 1;
    }

    const Vec3i last{x.cell | inside, y.cell | inside, z.cell | inside};
    t_x = x.time_leaving(last.x);
    t_y = y.time_leaving(last.y);
    t = lesser(lesser(t_x, t_y), z.time_leaving(last.z));
    // One axis at a time, or a ray through an edge could slip between two voxels that share it.
    x.move(t, last.x, t == t_x);
    y.move(t, last.y, t != t_x && t == t_y);
    z.move(t, last.z, t != t_x && t != t_y);
  }
  return {};
}

/// The same for any ray. One that is not finite meets nothing.
VOXSCOPE_HD Hit trace(const Octree& tree, const Ray& ray, float from = 0, float until = kFar) {
  return ray.finite() ? walk(tree, ray, from, until) : Hit{};
}

}  // namespace voxscope
