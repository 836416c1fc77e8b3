#pragma once

#include <optional>

#include "gpu/voxels/colour_bins.hpp"
#include "gpu/voxels/octree_builder.hpp"
#include "gpu/voxels/scene_input.hpp"

namespace voxscope {

/// The frame's 3D histogram.
class ColoursScene {
 public:
  explicit ColoursScene(Device& device);

  /// `selection` is the one label whose colours are lit, 0 for those of every segment, or empty for all.
  ColourVoxels build(OctreeBuilder& builder, const SceneInput& input, const ColoursSettings& settings,
                     std::optional<u32> selection);
  bool grow_if_overflowed() { return selected_builder_.grow_if_overflowed(); }

 private:
  Device& device_;
  Buffer<u32> counts_;
  Buffer<u64> filled_, selected_;
  Buffer<u8> lives_;
  ColourSpace lives_space_ = ColourSpace::Rgb;
  OctreeBuilder selected_builder_;
};

}  // namespace voxscope
