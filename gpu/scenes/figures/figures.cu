#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/figures/inflation.hpp"
#include "gpu/scenes/figures/look.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {
namespace {

/// One block does every sweep, since a launch for each would take ten times as long.
__global__ void __launch_bounds__(1024) inflate_kernel(const __grid_constant__ Inflation job) {
  const Vec3i at = thread_position();
  const Size3 size = job.nodes.extent;
  const Size3 team{static_cast<int>(blockDim.x), static_cast<int>(blockDim.y)};
  for (int y = at.y; y < size.y; y += team.y) {
    for (int x = at.x; x < size.x; x += team.x) job.prepare(x, y);
  }
  for (int half = 0; half < 2 * job.sweeps; ++half) {
    __syncthreads();
    for (int y = at.y; y < size.y; y += team.y) {
      for (int x = 2 * at.x + (y + half) % 2; x < size.x; x += 2 * team.x) job.relax(x, y);
    }
  }
}

}  // namespace

void inflate_on_gpu(Device& device, const Inflation& job) {
  launch(device, kernels::kFiguresInflate, inflate_kernel, {.threads = {1}}, job);
}

template struct EachOnGpu<SightCube>;
template struct EachOnGpu<SettleCell>;
template struct BricksOnGpu<FiguresShape>;
template struct EachOnGpu<RaycastPixel<FigureVoxels>>;
template struct EachOnGpu<PaintVoxel<FigureVoxels>>;

}  // namespace voxscope
