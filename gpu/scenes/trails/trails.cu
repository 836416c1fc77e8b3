#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/trails/look.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {

template struct EachOnGpu<RecordCell>;
template struct EachOnGpu<RecordLayer>;
template struct BricksOnGpu<TrailsShape>;
template struct EachOnGpu<RaycastPixel<TrailVoxels>>;
template struct EachOnGpu<PaintVoxel<TrailVoxels>>;

}  // namespace voxscope
