#pragma once

#include "gpu/voxels/scene_input.hpp"
#include "gpu/voxels/slice_ring.hpp"
#include "gpu/voxels/volume_cells.hpp"

namespace voxscope {

/// Scalar voxels on the device, in their own type: a loaded volume, or the latest frames.
class VolumeStore {
 public:
  explicit VolumeStore(Device& device) : device_(device), bytes_(device), palette_(device) {}

  /// Keeps every `step`-th voxel along each axis.
  void load(const Volume& volume, int step);
  /// Adds the frame as the last slice, dropping the oldest past `most_slices`.
  void stack(const SceneInput& input, int most_slices);

  const Scalars& values() const { return values_; }
  const Rgba* palette() const { return palette_.data(); }
  const SceneFrame& frame() const { return frame_; }
  /// Waits for its answer.
  Volume to_host();

 private:
  void allocate(Size3 size, VoxelType type);

  Device& device_;
  Buffer<std::byte> bytes_;
  Buffer<Rgba> palette_;
  Scalars values_;
  SceneFrame frame_;
  SliceRing ring_;
};

}  // namespace voxscope
