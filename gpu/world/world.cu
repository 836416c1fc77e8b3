#include "gpu/device/launch.cuh"
#include "gpu/world/alignment.hpp"
#include "gpu/world/fusion.hpp"

namespace voxscope {

template struct EachOnGpu<CleanDepth>;
template struct EachOnGpu<ReadFrame>;
template struct EachOnGpu<ReduceSights>;
template struct EachOnGpu<PredictSight>;
template struct EachOnGpu<FindSlopes>;
template struct EachOnGpu<StartAlignment>;
template struct EachOnGpu<SumResiduals>;
template struct EachOnGpu<SolveAlignment>;
template struct EachOnGpu<ClaimBand>;
template struct EachOnGpu<ListBricksInSight>;
template struct EachOnGpu<EachRow<FuseRow>>;

}  // namespace voxscope
