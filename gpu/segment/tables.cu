#include "gpu/segment/merge_steps.hpp"
#include "gpu/segment/ranks.cuh"
#include "gpu/segment/renumber.hpp"
#include "gpu/segment/table_rows.hpp"

namespace voxscope {

template struct EachOnGpu<EachRow<PrepareLooks>>;
template struct EachOnGpu<ChooseNeighbour>;
template struct EachOnGpu<EachRow<JoinChosen>>;
template struct EachOnGpu<GatherSums>;
template struct RankOnGpu<ChooseRows<IsRoot>>;
template struct RankOnGpu<ChooseRows<PassesFilters>>;
template struct EachOnGpu<Relabel>;
template struct EachOnGpu<EachRow<Describe>>;
template struct EachOnGpu<Publish>;

}  // namespace voxscope
