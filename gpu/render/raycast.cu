#include "gpu/device/launch.cuh"
#include "gpu/render/picture_pixels.hpp"
#include "gpu/render/ray_pixels.hpp"
#include "gpu/voxels/octree_builder.hpp"

namespace voxscope {

template struct EachOnGpu<CacheEmptyAncestors>;
template struct EachOnGpu<Film>;
template struct EachOnGpu<FindFirstHit>;
template struct EachOnGpu<PicturePixel>;

}  // namespace voxscope
