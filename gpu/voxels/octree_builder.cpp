#include "gpu/voxels/octree_builder.hpp"

namespace voxscope {
namespace {

Size3 cells_of(Size3 size, int side) {
  return {divide_up(size.x, side), divide_up(size.y, side), divide_up(size.z, side)};
}

}  // namespace

OctreeBuilder::OctreeBuilder(Device& device)
    : device_(device), bricks_(device), leaves_(device), counter_and_levels_(device) {}

OctreeParts OctreeBuilder::prepare(Size3 size) {
  const Size3 grid = cells_of({size.x + 1, size.y + 1, size.z + 1}, kBrickSide);
  const Size3 node_grid = cells_of(grid, 4);
  const Size3 root_grid = cells_of(node_grid, 4);
  // Room for a rough surface through the scene, to begin with.
  leaf_capacity_.set(
      greater<u32>(leaf_capacity_.rows(), device_.starves_octrees() ? 1 : 64 * grid.x * grid.y));
  bricks_.reserve(grid.count());
  leaves_.reserve(leaf_capacity_.rows());
  counter_and_levels_.reserve(1 + node_grid.count() + root_grid.count());
  counter_and_levels_.clear();
  u64* nodes = counter_and_levels_.data() + 1;
  return {bricks_.data(),
          leaves_.data(),
          leaf_capacity_.rows(),
          reinterpret_cast<u32*>(counter_and_levels_.data()),
          nodes,
          nodes + node_grid.count(),
          size,
          grid,
          node_grid,
          root_grid};
}

Octree OctreeBuilder::complete(const OctreeParts& parts) {
  const auto bricks = static_cast<int>(parts.grid.count());
  leaves_wanted_ = {};
  const auto leaf_count = leaf_counts_.take(device_);
  leaves_wanted_ = leaf_capacity_.demand(leaf_count);
  for_each(device_, kernels::kOctreeSkips, {bricks}, CacheEmptyAncestors{parts, leaf_count->target()},
           bricks * sizeof(u32));
  return {parts.bricks, parts.leaves, parts.size, parts.grid, static_cast<u32>(bricks - 1)};
}

}  // namespace voxscope
