#include "gpu/depth/depth_pixels.hpp"
#include "gpu/depth/disparity_pixels.hpp"
#include "gpu/depth/rectifier.hpp"
#include "gpu/depth/registration_pixels.hpp"
#include "gpu/device/launch.cuh"

namespace voxscope {

template struct EachOnGpu<RemapPixel<u8>>;
template struct EachOnGpu<RemapPixel<u16>>;
template struct EachOnGpu<RemapPixel<float>>;
template struct EachOnGpu<SplatReading<u16>>;
template struct EachOnGpu<SplatReading<float>>;
template struct EachOnGpu<StoreNearest<u16>>;
template struct EachOnGpu<StoreNearest<float>>;
template struct EachOnGpu<CheckSides>;
template struct EachOnGpu<CountPatches>;
template struct EachOnGpu<KeepPatches>;
template struct EachOnGpu<FillHoles>;
template struct EachOnGpu<ReadSensor<u16>>;
template struct EachOnGpu<ReadSensor<float>>;
template struct EachOnGpu<Triangulate>;
template struct EachOnGpu<SurveyPoints>;

}  // namespace voxscope
