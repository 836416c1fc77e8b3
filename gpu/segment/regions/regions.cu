#include "gpu/segment/ranks.cuh"
#include "gpu/segment/regions/filter_pixels.hpp"
#include "gpu/segment/regions/merge_steps.hpp"
#include "gpu/segment/renumber.hpp"

namespace voxscope {

template struct EachOnGpu<SmoothSpan<u8>>;
template struct EachOnGpu<SmoothSpan<u16>>;
template struct EachOnGpu<SteadySpan<u8>>;
template struct EachOnGpu<SteadySpan<u16>>;
template struct EachOnGpu<EachRow<StartRow<2>>>;
template struct EachOnGpu<EachRow<StartRow<4>>>;
template struct EachOnGpu<SumFine<u8, 2>>;
template struct EachOnGpu<SumFine<u8, 4>>;
template struct EachOnGpu<SumFine<u16, 4>>;
template struct EachOnGpu<OfferNeighbours<2, true>>;
template struct EachOnGpu<OfferNeighbours<2, false>>;
template struct EachOnGpu<OfferNeighbours<4, true>>;
template struct EachOnGpu<OfferNeighbours<4, false>>;
template struct EachOnGpu<EachRow<GatherRow<2>>>;
template struct EachOnGpu<EachRow<GatherRow<4>>>;
template struct EachOnGpu<NumberMerged<2>>;
template struct EachOnGpu<NumberMerged<4>>;
template struct RankOnGpu<ChooseMerged>;

}  // namespace voxscope
