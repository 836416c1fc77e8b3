#pragma once

#include "gpu/device/launch.cuh"
#include "gpu/voxels/octree_builder.hpp"

namespace voxscope {

constexpr int kBricksAWarp = 4;

template <class Shape>
struct BrickArguments {
  OctreeParts parts;
  Shape shape;
};

/// A warp makes a short column of bricks, two leaves a lane, so two ballots give a brick's mask. The
/// leaves wait in registers while the block claims room for all of them with one atomic.
template <class Shape>
__global__ void __launch_bounds__(512) bricks_kernel(const __grid_constant__ BrickArguments<Shape> job) {
  __shared__ u32 block_leaves;
  __shared__ u32 block_first;
  const OctreeParts& parts = job.parts;
  const int lane = static_cast<int>(threadIdx.x);
  const Vec3i at = thread_position();
  const Vec3i bottom{at.x / 32, at.y, at.z * kBricksAWarp};
  const Vec3i own = bottom + Vec3i{0, 0, lane};
  const bool places = lane < kBricksAWarp && parts.grid.contains(own);
  const u32 candidates = __ballot_sync(kWholeWarp, places && parts.may_fill(job.shape, own));
  if (thread_rank() == 0) block_leaves = 0;
  __syncthreads();

  u64 leaves[kBricksAWarp][2] = {};
  u64 masks[kBricksAWarp] = {};
  u32 count = 0;
#pragma unroll
  for (int z = 0; z < kBricksAWarp; ++z) {
    if ((candidates >> z & 1U) == 0) continue;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      leaves[z][half] = parts.leaf(job.shape, bottom + Vec3i{0, 0, z}, 32 * half + lane);
      masks[z] |= u64{__ballot_sync(kWholeWarp, leaves[z][half] != 0)} << (32 * half);
    }
    count += count_bits(masks[z]);
  }

  u32 first = lane == 0 ? atomicAdd(&block_leaves, count) : 0;
  __syncthreads();
  if (thread_rank() == 0) block_first = block_leaves > 0 ? atomicAdd(parts.leaf_count, block_leaves) : 0;
  __syncthreads();
  first = __shfl_sync(kWholeWarp, first, 0) + block_first;

  u64 own_mask = 0;
  u32 own_first = 0;
#pragma unroll
  for (int z = 0; z < kBricksAWarp; ++z) {
    if (!parts.has_room(first, masks[z])) break;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      if (leaves[z][half] != 0)
        parts.leaves[first + count_bits(masks[z] << (63 - 32 * half - lane)) - 1] = leaves[z][half];
    }
    if (lane == z) own_mask = masks[z], own_first = first;
    first += count_bits(masks[z]);
  }
  if (places) parts.place(own, own_mask, own_first);
}

template <class Shape>
void BricksOnGpu<Shape>::run(Device& device, const OctreeParts& parts, const Shape& shape) {
  launch(device, kernels::kOctreeBricks, bricks_kernel<Shape>,
         {.threads = {32 * parts.grid.x, parts.grid.y, divide_up(parts.grid.z, kBricksAWarp)}},
         {parts, shape});
}

}  // namespace voxscope
