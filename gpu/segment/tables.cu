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

template struct EachOnGpu<TallyColumn<TallyOutline>>;
template struct EachOnGpu<TallyColumn<TallyIntensity<u8>>>;
template struct EachOnGpu<TallyColumn<TallyIntensity<u16>>>;
template struct EachOnGpu<InvertMask>;
template struct EachOnGpu<SurroundHoles>;
template struct EachOnGpu<FillEnclosed>;
template struct EachOnGpu<MarkBorder>;

}  // namespace voxscope
