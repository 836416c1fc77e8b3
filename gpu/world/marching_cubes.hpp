#pragma once

#include "core/frames/volume.hpp"
#include "gpu/world/world.hpp"

namespace voxscope {

/// The TSDF's surface by marching cubes (Lorensen and Cline, 1987): manifold, consistently wound, and without
/// crumbs. Waits for the device.
Mesh mesh_of(Device& device, World& world);

}  // namespace voxscope
