#include "gpu/segment/ranks.cuh"
#include "gpu/segment/regions/filter_pixels.hpp"
#include "gpu/segment/regions/merge_steps.hpp"
#include "gpu/segment/renumber.hpp"

namespace voxscope {

template struct EachOnGpu<SmoothSpan<u8>>;
template struct EachOnGpu<SmoothSpan<u16>>;
template struct EachOnGpu<SteadySpan<u8>>;
template struct EachOnGpu<SteadySpan<u16>>;
template struct EachOnGpu<EachRow<PrepareLooks>>;
template struct EachOnGpu<ChooseNeighbour>;
template struct EachOnGpu<EachRow<JoinChosen>>;
template struct EachOnGpu<GatherSums>;
template struct RankOnGpu<ChooseRows<IsRoot>>;

}  // namespace voxscope
