#include "gpu/segment/ranks.cuh"
#include "gpu/segment/values/gather_masks.hpp"
#include "gpu/segment/values/value_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<NoteFirsts<u8>>;
template struct EachOnGpu<NoteFirsts<u32>>;
template struct EachOnGpu<MarkFirsts>;
template struct RankOnGpu<ChooseMarked>;
template struct EachOnGpu<LabelValues<u8>>;
template struct EachOnGpu<LabelValues<u32>>;
template struct EachOnGpu<PlaceMasks>;
template struct EachOnGpu<TallyColumn<TallyMaskValue>>;
template struct EachOnGpu<GatherMaskValue>;

}  // namespace voxscope
