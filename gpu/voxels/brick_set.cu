#include "gpu/device/launch.cuh"
#include "gpu/voxels/brick_map.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {

template struct EachOnGpu<RehashBrick>;
template struct BricksOnGpu<HashedShape>;

}  // namespace voxscope
