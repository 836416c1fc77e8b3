#include "gpu/device/histogram.cuh"
#include "gpu/image/channel_pixels.hpp"
#include "gpu/image/otsu.hpp"
#include "gpu/image/yuv_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<SplitSpan<u8, 1>>;
template struct EachOnGpu<SplitSpan<u8, 3>>;
template struct EachOnGpu<SplitSpan<u16, 1>>;
template struct EachOnGpu<SplitSpan<u16, 3>>;
template struct EachOnGpu<FindWhite>;
template struct EachOnGpu<SumDecibels>;
template struct EachOnGpu<Quantise>;
template struct EachOnGpu<Narrow>;
template struct EachOnGpu<Otsu>;
template struct HistogramOnGpu<BinChannels>;
template struct HistogramOnGpu<BinValues<u8>>;
template struct HistogramOnGpu<BinValues<u16>>;

template struct EachOnGpu<SplitYuv>;
template struct EachOnGpu<YuvToBgr>;

}  // namespace voxscope
