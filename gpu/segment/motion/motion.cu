#include "gpu/device/histogram.cuh"
#include "gpu/segment/motion/motion_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<MedianGain>;
template struct EachOnGpu<MotionPixel>;
template struct HistogramOnGpu<BinGains>;

}  // namespace voxscope
