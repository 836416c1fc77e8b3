#include "gpu/device/launch.cuh"
#include "gpu/jpeg/huffman_steps.hpp"
#include "gpu/jpeg/pixel_steps.hpp"

namespace voxscope {

template struct EachOnGpu<jpeg::GuessExits>;
template struct EachOnGpu<jpeg::LinkExits>;
template struct EachOnGpu<jpeg::FollowLinks>;
template struct EachOnGpu<jpeg::WriteCoefficients>;
template struct EachOnGpu<jpeg::TransformBlocks>;
template struct EachOnGpu<jpeg::ConvertColours>;

}  // namespace voxscope
