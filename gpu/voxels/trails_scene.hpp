#pragma once

#include "gpu/voxels/octree_builder.hpp"
#include "gpu/voxels/scene_input.hpp"
#include "gpu/voxels/trail_cells.hpp"

namespace voxscope {

/// The latest frames' segments, stacked in x, y and time.
class TrailsScene {
 public:
  explicit TrailsScene(Device& device)
      : device_(device), colours_(device), tracks_(device), layers_(device) {}

  TrailVoxels build(OctreeBuilder& builder, const SceneInput& input, const TrailsSettings& settings);

 private:
  Device& device_;
  Buffer<CellColour> colours_;
  Buffer<u32> tracks_;
  Buffer<u16> layers_;
  SliceRing ring_;
};

}  // namespace voxscope
