#include "gpu/device/launch.cuh"
#include "gpu/scenes/world/look.hpp"

namespace voxscope {

template struct EachOnGpu<FindFirstFront>;
template struct EachOnGpu<RaycastPixel<WorldVoxels>>;
template struct EachOnGpu<PaintVoxel<WorldVoxels>>;

}  // namespace voxscope
