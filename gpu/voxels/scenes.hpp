#pragma once

#include <optional>
#include <variant>

#include "gpu/voxels/colours_scene.hpp"
#include "gpu/voxels/relief_scene.hpp"
#include "gpu/voxels/scene_voxels.hpp"
#include "gpu/voxels/trails_scene.hpp"
#include "gpu/voxels/volume_scene.hpp"

namespace voxscope {

/// The one scene in view and its octree. Another view frees the first's memory and history.
class Scenes {
 public:
  explicit Scenes(Device& device) : device_(device) {}

  /// `selected_segment` is lit in the colours scene; 0 is none.
  SceneVoxels build(const SceneInput& input, const Settings& settings, u32 selected_segment);
  SceneVoxels build(const Volume& volume, int reduction, const VolumeSettings& settings);
  void discard();

  // Once the device has been synchronised:
  /// Returns whether the latest build had too little room, in which case the next has enough.
  bool grow_if_overflowed();
  u32 leaf_count() const { return builder_ ? builder_->leaf_count() : 0; }
  /// Null unless it is the one in view.
  VolumeScene* volume() { return std::get_if<VolumeScene>(&scene_); }

 private:
  template <class Scene>
  Scene& switch_to();

  Device& device_;
  std::optional<OctreeBuilder> builder_;
  std::variant<std::monostate, ReliefScene, ColoursScene, TrailsScene, VolumeScene> scene_;
};

}  // namespace voxscope
