#pragma once

#include "core/base/geometry.hpp"
#include "gpu/device/intrinsics.hpp"

// A sparse voxel octree in which two levels share a node: a 64-bit mask of 4x4x4 children.
//
//   leaf    4^3 voxels    only the occupied ones are stored, packed brick by brick
//   brick   16^3          its mask of leaves, and where they start
//   above   64^3, 256^3   masks of bricks, and of those
//
// Bricks and the levels above are few, so they are addressed by position and need no pointers. An
// empty brick caches the size of its largest empty ancestor, so a ray needs no stack.

namespace voxscope {

constexpr int kLeafSide = 4;
constexpr int kBrickSide = 16;
constexpr int kBrickShift = 4;

struct alignas(16) Brick {
  u64 leaves;
  u32 first_leaf;
  u32 empty_bits;  ///< If it has no leaves: the side of the empty cell around it, less one.
};

/// The bit of the child that holds `at`, in a node whose children are 2^shift a side.
VOXSCOPE_HD int child_bit(Vec3i at, int shift) {
  return (at.x >> shift & 3) | (at.y >> shift & 3) << 2 | (at.z >> shift & 3) << 4;
}
VOXSCOPE_HD Vec3i child_position(int bit) { return {bit & 3, bit >> 2 & 3, bit >> 4}; }

/// The 32 bits of a mask from `first` on.
VOXSCOPE_HD u32 children_from(u64 mask, int first) {
#ifdef __CUDA_ARCH__
  // One instruction. The compiler would shift the other operand of a test instead, which takes two more.
  asm("shr.u64 %0, %0, %1;" : "+l"(mask) : "r"(first));
  return static_cast<u32>(mask);
#else
  return static_cast<u32>(mask >> first);
#endif
}
VOXSCOPE_HD bool has_child(u64 mask, int bit) { return (children_from(mask, bit) & 1U) != 0; }

/// Whether the 2x2x2 children around a bit, the octree level within the node, are all empty.
VOXSCOPE_HD bool octant_is_empty(u64 mask, int bit) {
  return (children_from(mask, bit & 0b101010) & 0x00330033U) == 0;
}

VOXSCOPE_HD u32 index_in(Size3 grid, Vec3i at) { return (at.z * grid.y + at.y) * grid.x + at.x; }
VOXSCOPE_HD Vec3i position_in(Size3 grid, int index) {
  return {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y};
}
VOXSCOPE_HD Vec3i shifted(Vec3i at, int shift) { return {at.x >> shift, at.y >> shift, at.z >> shift}; }

struct Octree {
  const Brick* bricks = nullptr;
  const u64* leaves = nullptr;
  Size3 size;  ///< In voxels.
  Size3 grid;  ///< In bricks. It reaches past `size`, so a ray that rounds outwards finds nothing there.
  u32 last_brick = 0;

  VOXSCOPE_HD Brick brick_at(Vec3i voxel) const {
    return bits_as<Brick>(Pack<u32, 4>::load(reinterpret_cast<const u32*>(
        bricks + lesser(index_in(grid, shifted(voxel, kBrickShift)), last_brick))));
  }
  /// The leaf for a bit that the brick has.
  VOXSCOPE_HD u64 leaf_of(const Brick& brick, int bit) const {
    return leaves[brick.first_leaf + count_bits(brick.leaves << (63 - bit)) - 1];
  }

  VOXSCOPE_HD bool contains(Vec3i voxel) const {
    if (!size.contains(voxel)) return false;
    const Brick brick = brick_at(voxel);
    const int bit = child_bit(voxel, 2);
    return has_child(brick.leaves, bit) && has_child(leaf_of(brick, bit), child_bit(voxel, 0));
  }
};

}  // namespace voxscope
