#pragma once

#include "core/frames/volume.hpp"

namespace voxscope {

/// The outer faces of a model's cubes, each with corners of its own in its cube's colour. `sides` are a
/// cube's.
Mesh cube_mesh(const VoxelModel& model, Vec3f sides);

/// Adds a cube wherever two touch only along an edge, so that every edge of the mesh has exactly two faces.
VoxelModel watertight(VoxelModel model);

}  // namespace voxscope
