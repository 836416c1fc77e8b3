#include "gpu/segment/ranks.cuh"
#include "gpu/segment/renumber.hpp"
#include "gpu/segment/table_rows.hpp"

namespace voxscope {

template struct EachOnGpu<MorphPixel>;
template struct RankOnGpu<ChooseRows<PassesFilters>>;
template struct EachOnGpu<Relabel>;
template struct EachOnGpu<EachRow<Describe>>;
template struct EachOnGpu<Publish>;
template struct EachOnGpu<PublishRows>;
template struct EachOnGpu<TallyColumn<TallyDepth>>;
template struct EachOnGpu<AllowPixel>;
template struct EachOnGpu<KeepAllowed>;

}  // namespace voxscope
