#pragma once

#include <variant>

#include "gpu/voxels/colour_bins.hpp"
#include "gpu/voxels/relief_columns.hpp"
#include "gpu/voxels/trail_cells.hpp"
#include "gpu/voxels/volume_cells.hpp"

namespace voxscope {

/// A built scene. Each kind has a `tree`, a `frame` and `colour_of(voxel)`.
using SceneVoxels = std::variant<ReliefVoxels, ColourVoxels, TrailVoxels, VolumeVoxels>;

inline Octree tree_of(const SceneVoxels& scene) {
  return std::visit([](const auto& voxels) { return voxels.tree; }, scene);
}
inline SceneFrame frame_of(const SceneVoxels& scene) {
  return std::visit([](const auto& voxels) { return voxels.frame; }, scene);
}

}  // namespace voxscope
