#include "gpu/device/histogram.cuh"
#include "gpu/objects/gather.hpp"
#include "gpu/objects/label_census.hpp"
#include "gpu/objects/object_steps.hpp"
#include "gpu/objects/volume_steps.hpp"

namespace voxscope {

template struct EachOnGpu<MarkMembers<u8>>;
template struct EachOnGpu<MarkMembers<std::int8_t>>;
template struct EachOnGpu<MarkMembers<u16>>;
template struct EachOnGpu<MarkMembers<std::int16_t>>;
template struct EachOnGpu<MarkMembers<u32>>;
template struct EachOnGpu<MarkMembers<std::int32_t>>;
template struct EachOnGpu<MarkMembers<u64>>;
template struct EachOnGpu<MarkMembers<i64>>;
template struct EachOnGpu<MarkMembers<float>>;
template struct EachOnGpu<MarkMembers<double>>;
template struct EachOnGpu<SumObjects>;
template struct EachOnGpu<MergeShards>;
template struct EachOnGpu<CollectLabels>;
template struct EachOnGpu<RankLabels>;
template struct EachOnGpu<RenumberVoxel>;
template struct EachOnGpu<SpreadVoxel>;
template struct HistogramOnGpu<BinSpread>;
template struct EachOnGpu<SelectVoxel>;
template struct EachOnGpu<FillCavities>;
template struct EachOnGpu<GatherPixel<u8>>;
template struct EachOnGpu<GatherPixel<u16>>;
template struct EachOnGpu<GatherPixel<float>>;

}  // namespace voxscope
