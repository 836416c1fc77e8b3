#include "gpu/device/launch.cuh"
#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/points/look.hpp"

namespace voxscope {

template struct EachOnGpu<ScatterPatch>;
template struct EachOnGpu<FindPixel>;
template struct EachOnGpu<ListPoint>;
template struct EachOnGpu<RaycastPixel<PointVoxels>>;
template struct EachOnGpu<PaintVoxel<PointVoxels>>;

}  // namespace voxscope
