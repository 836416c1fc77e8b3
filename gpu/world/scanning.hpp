#pragma once

#include "gpu/frame/current_frame.hpp"
#include "gpu/world/world.hpp"

namespace voxscope {

/// Finds the frame's pose and integrates it, unless the world has taken it before.
void scan_frame(World& world, CurrentFrame& frame);

}  // namespace voxscope
