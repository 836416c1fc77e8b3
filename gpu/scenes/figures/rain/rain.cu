#include "gpu/device/launch.cuh"
#include "gpu/scenes/figures/rain/meeting.hpp"

namespace voxscope {

template struct EachOnGpu<rain::MeetFigures>;
template struct EachOnGpu<rain::PlanMove>;
template struct EachOnGpu<rain::GrantMove>;

}  // namespace voxscope
