#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/figures/inflation.hpp"
#include "gpu/scenes/figures/look.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {
namespace {

/// One block does every sweep of a slice, since a launch for each would take ten times as long.
__global__ void __launch_bounds__(1024) inflate_kernel(const __grid_constant__ Inflation job) {
  __shared__ int left, bottom, right, top;
  const int z = static_cast<int>(blockIdx.z), rank = thread_rank(), team = block_threads();
  const Size3 size = job.regions.extent;
  if (rank == 0) left = size.x, bottom = size.y, right = top = 0;
  __syncthreads();
  Vec3i low = size.vec(), high;
  for (int index = rank; index < size.x * size.y; index += team) {
    const int x = index % size.x, y = index / size.x;
    if (job.regions(x, y, z) != 0)
      low = least_of(low, {x, y, 0}), high = greatest_of(high, {x + 1, y + 1, 0});
  }
  if (high.x > 0)
    atomicMin(&left, low.x), atomicMin(&bottom, low.y), atomicMax(&right, high.x), atomicMax(&top, high.y);
  __syncthreads();
  const Rect box{left, bottom, right - left, top - bottom};
  if (box.empty()) return;

  const Inflation::Plan plan = job.plan_for(box.size());
  for (int index = rank; index < box.width * box.height; index += team)
    job.prepare(box.left + index % box.width, box.top + index / box.width, z, plan.relaxation);
  // Each thread keeps to a pair of columns, so that the sweeps need no division.
  const int across = lesser(divide_up(box.width, 2), team), rows = team / across;
  const Vec2i first{box.left + 2 * (rank % across),
                    rank < across * rows ? box.top + rank / across : box.bottom()};
  for (int half = 0; half < 2 * plan.sweeps; ++half) {
    __syncthreads();
    for (int y = first.y; y < box.bottom(); y += rows) {
      for (int x = first.x + (box.left + y + half) % 2; x < box.right(); x += 2 * across) job.relax(x, y, z);
    }
  }
}

}  // namespace

void inflate_on_gpu(Device& device, const Inflation& job) {
  const int layers = block_of(device, kernels::kFiguresInflate, inflate_kernel).z;
  launch(device, kernels::kFiguresInflate, inflate_kernel, {.threads = {1, 1, layers * job.regions.extent.z}},
         job);
}

template struct EachOnGpu<SightCube>;
template struct EachOnGpu<SettleCell>;
template struct EachOnGpu<FindSighting>;
template struct BricksOnGpu<FiguresShape>;
template struct EachOnGpu<RaycastPixel<FigureVoxels>>;
template struct EachOnGpu<PaintVoxel<FigureVoxels>>;

}  // namespace voxscope
