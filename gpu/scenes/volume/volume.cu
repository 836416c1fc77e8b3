#include "gpu/device/histogram.cuh"
#include "gpu/render/ray_pixels.hpp"
#include "gpu/scenes/volume/look.hpp"
#include "gpu/scenes/volume/slice_pixels.hpp"
#include "gpu/voxels/octree_builder.cuh"

namespace voxscope {

template struct EachOnGpu<FindExtremes>;
template struct HistogramOnGpu<BinScalars>;
template struct EachOnGpu<SliceOfPlanes<u8>>;
template struct EachOnGpu<SliceOfPlanes<u16>>;
template struct EachOnGpu<SliceOfFloats>;
template struct EachOnGpu<SlicePixel>;
template struct BricksOnGpu<VolumeShape>;
template struct EachOnGpu<RaycastPixel<SeenThrough>>;
template struct EachOnGpu<RaycastPixel<VolumeVoxels>>;
template struct EachOnGpu<PaintVoxel<VolumeVoxels>>;

}  // namespace voxscope
