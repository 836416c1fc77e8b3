#include "gpu/device/launch.cuh"
#include "gpu/segment/ranks.cuh"
#include "gpu/segment/watershed/basin_pixels.hpp"
#include "gpu/segment/watershed/distance_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<FindGaps>;
template struct EachOnGpu<RowDistances>;
template struct EachOnGpu<LowerEnvelope>;
template struct EachOnGpu<BandMinima>;
template struct EachOnGpu<ColumnSearch>;
template struct EachOnGpu<Climb>;
template struct EachOnGpu<ReachPeak>;
template struct EachOnGpu<ListRidges>;
template struct EachOnGpu<EachRow<JoinBasins>>;
template struct EachOnGpu<FindFirstPixel>;
template struct EachOnGpu<WriteBasins>;
template struct RankOnGpu<ChooseFirsts>;

}  // namespace voxscope
