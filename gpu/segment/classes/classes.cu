#include "gpu/device/launch.cuh"
#include "gpu/segment/classes/class_pixels.hpp"

namespace voxscope {

template struct EachOnGpu<ClassifyPixel>;

}  // namespace voxscope
