#include "gpu/device/launch.cuh"
#include "gpu/segment/people/person_keys.hpp"

namespace voxscope {

template struct EachOnGpu<CopyKeys>;

}  // namespace voxscope
