#include "gpu/device/launch.cuh"
#include "gpu/segment/people/person_labels.hpp"

namespace voxscope {

template struct EachOnGpu<CopyKeys>;
template struct EachOnGpu<FindFirsts>;
template struct EachOnGpu<LabelKeys>;

}  // namespace voxscope
