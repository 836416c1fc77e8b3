#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/colours/look.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {

template struct EachOnGpu<CountColours>;
template struct EachOnGpu<PersistColours>;
template struct BricksOnGpu<ColoursShape>;
template struct EachOnGpu<RaycastPixel<ColourVoxels>>;
template struct EachOnGpu<PaintVoxel<ColourVoxels>>;

}  // namespace voxscope
