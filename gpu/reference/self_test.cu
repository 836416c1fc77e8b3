#include "gpu/device/launch.cuh"
#include "gpu/reference/self_test_bodies.hpp"

namespace voxscope {

template struct EachOnGpu<FillWithCoordinateSum>;
template struct EachOnGpu<SampleBetweenTexels>;

}  // namespace voxscope
