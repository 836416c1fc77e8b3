#pragma once

#include <variant>

#include "core/frames/volume.hpp"

namespace voxscope {

/// What `info` says of a volume. Values that are NaN or infinite are left out of the range and the sum.
struct VolumeStatistics {
  /// Integer data gives exact integers; only a sum that passes 64 bits is rounded to a double.
  using Number = std::variant<i64, u64, double>;

  u64 voxels = 0;  ///< The solid ones of a voxel model; otherwise all.
  Number min, max, sum;
};

VolumeStatistics statistics_of(const Volume& volume);

}  // namespace voxscope
