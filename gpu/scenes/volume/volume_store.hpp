#pragma once

#include "gpu/frame/current_frame.hpp"
#include "gpu/scenes/volume/shape.hpp"
#include "gpu/voxels/slice_ring.hpp"

namespace voxscope {

/// The type that a stack keeps of a frame: floats where it has them, else grey values or luma.
VoxelType stacked_type(const FramePlanes& frame);

/// Scalar voxels on the device, in their own type: a loaded volume, or the latest frames.
class VolumeStore {
 public:
  explicit VolumeStore(Device& device) : device_(device), bytes_(device), palette_(device) {}

  /// Keeps every `step`-th voxel along each axis.
  void load(const Volume& volume, int step);
  /// Writes every `step`-th pixel as the ring's newest slice, and empties the `missing` slices before it.
  void stack(const FramePlanes& frame, int step, SliceRing ring = {}, int missing = 0);

  const Scalars& values() const { return values_; }
  const Rgba* palette() const { return palette_.data(); }

  /// Of a stack. Waits for its answer.
  Volume to_host() const;

 private:
  void allocate(Size3 size, VoxelType type);

  Device& device_;
  Buffer<std::byte> bytes_;
  Buffer<Rgba> palette_;
  Scalars values_;
};

}  // namespace voxscope
