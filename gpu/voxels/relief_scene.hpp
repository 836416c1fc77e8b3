#pragma once

#include "gpu/voxels/octree_builder.hpp"
#include "gpu/voxels/relief_columns.hpp"
#include "gpu/voxels/scene_input.hpp"

namespace voxscope {

/// The frame as a surface of voxels, a column a pixel.
class ReliefScene {
 public:
  explicit ReliefScene(Device& device);

  ReliefVoxels build(OctreeBuilder& builder, const SceneInput& input, const ReliefSettings& settings);

 private:
  void soften(int radius);

  Device& device_;
  Texture<u16> levels_;
  Buffer<u16> half_softened_;
  Texture<Rgba> paint_, coarse_paint_;
  Buffer<Column> columns_, extents_;
};

}  // namespace voxscope
