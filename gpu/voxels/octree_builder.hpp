#pragma once

#include <algorithm>
#include <array>

#include "gpu/device/buffer.hpp"
#include "gpu/device/capacity.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/device/recycler.hpp"
#include "gpu/voxels/octree.hpp"

// A scene's shape is any type with
//   bool may_fill(Vec3i brick)   false only if the brick is surely empty
//   u64 leaf(Vec3i leaf)         the 4x4x4 voxels there, with none outside the scene
// for bricks and leaves that begin inside the scene. A .cu file makes its kernel with
// `template struct BricksOnGpu<Shape>;`.

namespace voxscope {

namespace kernels {
inline const NamedKernel kOctreeBricks{"octree.bricks", "octree", {32, 4}, kWarpRows};
inline const NamedKernel kOctreeSkips{"octree.skips", "octree", kLine};
}  // namespace kernels

/// An octree under construction.
struct OctreeParts {
  Brick* bricks;
  u64* leaves;
  u32 leaf_capacity;
  u32* leaf_count;
  u64* nodes;  ///< Masks of bricks.
  u64* roots;  ///< Masks of nodes.
  Size3 size, grid, node_grid, root_grid;

  template <class Shape>
  VOXSCOPE_HD bool may_fill(const Shape& shape, Vec3i brick) const {
    return size.contains(brick * kBrickSide) && shape.may_fill(brick);
  }

  template <class Shape>
  VOXSCOPE_HD u64 leaf(const Shape& shape, Vec3i brick, int bit) const {
    const Vec3i at = brick * 4 + child_position(bit);
    return size.contains(at * kLeafSide) ? shape.leaf(at) : 0;
  }

  VOXSCOPE_HD bool has_room(u32 first_leaf, u64 mask) const {
    return first_leaf + count_bits(mask) <= leaf_capacity;
  }

  /// Stores a brick and marks it in the levels above.
  VOXSCOPE_HD void place(Vec3i brick, u64 mask, u32 first_leaf) const {
    bricks[index_in(grid, brick)] = {mask, first_leaf, 0};
    if (mask == 0) return;
    if (atomic_or(nodes + index_in(node_grid, shifted(brick, 2)), u64{1} << child_bit(brick, 0)) != 0) return;
    atomic_or(roots + index_in(root_grid, shifted(brick, 4)), u64{1} << child_bit(brick, 2));
  }
};

struct CacheEmptyAncestors {
  OctreeParts parts;
  u32* host_leaf_count;

  VOXSCOPE_HD void operator()(int index) const {
    if (index == 0) *host_leaf_count = *parts.leaf_count;
    const Vec3i brick = position_in(parts.grid, index);
    const u64 node = parts.nodes[index_in(parts.node_grid, shifted(brick, 2))];
    const u64 root = parts.roots[index_in(parts.root_grid, shifted(brick, 4))];
    const int doublings = (octant_is_empty(node, child_bit(brick, 0)) ? 1 : 0) + (node == 0 ? 1 : 0) +
                          (octant_is_empty(root, child_bit(brick, 2)) ? 1 : 0) + (root == 0 ? 1 : 0);
    parts.bricks[index].empty_bits = (kBrickSide << doublings) - 1;
  }
};

template <class Shape>
struct BricksOnGpu {
  static void run(Device& device, const OctreeParts& parts, const Shape& shape);
};

template <class Shape>
void fill_bricks(Device& device, const OctreeParts& parts, const Shape& shape) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return BricksOnGpu<Shape>::run(device, parts, shape);
  }
  const CpuTimer timer(device, kernels::kOctreeBricks);
  parallel_ranges(static_cast<int>(parts.grid.count()), 64, [&](int begin, int end) {
    for (int index = begin; index < end; ++index) {
      const Vec3i brick = position_in(parts.grid, index);
      std::array<u64, 64> leaves;
      u64 mask = 0;
      u32 count = 0;
      for (int bit = parts.may_fill(shape, brick) ? 0 : 64; bit < 64; ++bit) {
        leaves[count] = parts.leaf(shape, brick, bit);
        if (leaves[count] != 0) mask |= u64{1} << bit, ++count;
      }
      const u32 first = count > 0 ? atomic_add(parts.leaf_count, count) : 0;
      const bool fits = parts.has_room(first, mask);
      if (fits) std::copy_n(leaves.begin(), count, parts.leaves + first);
      parts.place(brick, fits ? mask : 0, first);
    }
  });
}

/// Owns an octree, and rebuilds it with no sort and, once it has grown to fit, no allocation.
class OctreeBuilder {
 public:
  explicit OctreeBuilder(Device& device);

  template <class Shape>
  Octree build(Size3 size, const Shape& shape) {
    const OctreeParts parts = prepare(size);
    fill_bricks(device_, parts, shape);
    return complete(parts);
  }

  /// Of the latest build. It counts the occupied leaves.
  const Demand& demand() const { return leaves_wanted_; }

 private:
  OctreeParts prepare(Size3 size);
  Octree complete(const OctreeParts& parts);

  Device& device_;
  Capacity leaf_capacity_;
  Buffer<Brick> bricks_;
  Buffer<u64> leaves_;
  Buffer<u64> counter_and_levels_;
  Recycler<Readback<u32>> leaf_counts_;
  Demand leaves_wanted_;
};

}  // namespace voxscope
