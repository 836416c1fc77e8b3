#pragma once

#include "gpu/voxels/octree_builder.hpp"
#include "gpu/voxels/volume_store.hpp"

namespace voxscope {

/// A volume, or stacked frames, as a surface, a projection or a translucent body.
class VolumeScene {
 public:
  explicit VolumeScene(Device& device)
      : device_(device), store_(device), extremes_(device, {2}), bins_(device, {256}) {}

  /// Uploads the volume the first time.
  VolumeVoxels build(OctreeBuilder& builder, const Volume& volume, int reduction,
                     const VolumeSettings& settings);
  VolumeVoxels build(OctreeBuilder& builder, const SceneInput& input, const VolumeSettings& settings);

  const VolumeSummary& summary() const { return summary_; }
  VolumeStore& store() { return store_; }

 private:
  /// Finds the range and histogram of every `step`-th slice, and waits for them.
  void survey(int step);
  VolumeVoxels build(OctreeBuilder& builder, const VolumeSettings& settings);

  Device& device_;
  VolumeStore store_;
  Buffer<u32> extremes_, bins_;
  bool loaded_ = false;
  VolumeSummary summary_;
};

}  // namespace voxscope
