#pragma once

#include <cmath>

#include "core/frames/volume.hpp"

namespace voxscope {

/// What `info` says of a volume or of frames. Values that are NaN or infinite are left out of the range and
/// the sum.
struct VolumeStatistics {
  u64 voxels = 0;  ///< The solid ones of a voxel model; otherwise all.
  /// These hold any integer of 64 bits exactly. Without any value, `min` is above `max`.
  long double min = HUGE_VALL, max = -HUGE_VALL, sum = 0;
  bool are_whole = true;

  void add(const std::byte* values, std::size_t count, VoxelType type);
};

VolumeStatistics statistics_of(const Volume& volume);

}  // namespace voxscope
