#include "gpu/device/launch.cuh"
#include "gpu/segment/threshold/threshold_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<ThresholdSpan<u8>>;
template struct EachOnGpu<ThresholdSpan<u16>>;

}  // namespace voxscope
