#include "gpu/device/clear.hpp"
#include "gpu/device/launch.cuh"

namespace voxscope {

template struct EachOnGpu<ClearVector>;

}  // namespace voxscope
