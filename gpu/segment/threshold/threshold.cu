#include "gpu/device/launch.cuh"
#include "gpu/segment/threshold/contrast_pixels.hpp"
#include "gpu/segment/threshold/threshold_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<ThresholdSpan<u8>>;
template struct EachOnGpu<ThresholdSpan<u16>>;

template struct EachOnGpu<SumSteps<u8>>;
template struct EachOnGpu<SumSteps<u16>>;
template struct EachOnGpu<ReadContrast<u8>>;
template struct EachOnGpu<ReadContrast<u16>>;
template struct EachOnGpu<BlurSpan>;
template struct EachOnGpu<Extremum>;
template struct EachOnGpu<SubtractGround>;
template struct EachOnGpu<KeepUpperHalf>;

}  // namespace voxscope
