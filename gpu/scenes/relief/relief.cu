#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/relief/look.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {

template struct EachOnGpu<SampleFrame<u8, false>>;
template struct EachOnGpu<SampleFrame<u8, true>>;
template struct EachOnGpu<SampleFrame<u16, false>>;
template struct EachOnGpu<SampleFrame<u16, true>>;
template struct EachOnGpu<SoftenLevels>;
template struct EachOnGpu<MakeColumns>;
template struct BricksOnGpu<ReliefShape>;
template struct EachOnGpu<RaycastPixel<ReliefVoxels>>;
template struct EachOnGpu<PaintVoxel<ReliefVoxels>>;

}  // namespace voxscope
