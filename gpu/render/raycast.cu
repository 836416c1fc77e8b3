#include "gpu/device/launch.cuh"
#include "gpu/render/picture_pixels.hpp"
#include "gpu/render/ray_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<RaycastPixel<ReliefVoxels>>;
template struct EachOnGpu<RaycastPixel<ColourVoxels>>;
template struct EachOnGpu<RaycastPixel<TrailVoxels>>;
template struct EachOnGpu<RaycastPixel<VolumeVoxels>>;
template struct EachOnGpu<RaycastPixel<SeenThrough>>;
template struct EachOnGpu<ResolvePixel>;
template struct EachOnGpu<FindFirstHit>;

template struct EachOnGpu<PaintVoxel<ReliefVoxels>>;
template struct EachOnGpu<PaintVoxel<ColourVoxels>>;
template struct EachOnGpu<PaintVoxel<TrailVoxels>>;
template struct EachOnGpu<PaintVoxel<VolumeVoxels>>;

template struct EachOnGpu<PicturePixel>;

}  // namespace voxscope
