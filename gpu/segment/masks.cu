#include "gpu/device/histogram.cuh"
#include "gpu/segment/filter_pixels.hpp"
#include "gpu/segment/mask_pixels.hpp"
#include "gpu/segment/motion_pixels.hpp"
#include "gpu/segment/otsu.hpp"

namespace voxscope {

template struct EachOnGpu<SmoothSpan<u8>>;
template struct EachOnGpu<SmoothSpan<u16>>;
template struct EachOnGpu<SteadySpan<u8>>;
template struct EachOnGpu<SteadySpan<u16>>;
template struct EachOnGpu<ThresholdSpan<u8>>;
template struct EachOnGpu<ThresholdSpan<u16>>;
template struct EachOnGpu<ClassifyPixel>;
template struct EachOnGpu<MorphPixel>;
template struct EachOnGpu<Otsu>;
template struct EachOnGpu<MedianGain>;
template struct EachOnGpu<MotionPixel>;
template struct HistogramOnGpu<BinValues<u8>>;
template struct HistogramOnGpu<BinValues<u16>>;
template struct HistogramOnGpu<BinGains>;

}  // namespace voxscope
