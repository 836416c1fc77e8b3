#pragma once

#include "core/frames/volume.hpp"
#include "gpu/world/world.hpp"

namespace voxscope {

/// The surface where the world's distances change sign, by surface nets (Gibson, 1998). Waits for the device.
Mesh mesh_of(Device& device, World& world);

}  // namespace voxscope
