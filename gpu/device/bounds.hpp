#pragma once

#include "core/base/geometry.hpp"
#include "gpu/device/intrinsics.hpp"

namespace voxscope {

/// The box around points that many threads add. All zeros is the empty one.
struct Bounds {
  u32 not_low[3], high[3];

  VOXSCOPE_HD void add(Vec3f least, Vec3f greatest) {
    VOXSCOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      raise_to(not_low + axis, ~ordered_bits(least[axis]));
      raise_to(high + axis, ordered_bits(greatest[axis]));
    }
  }

  Range<Vec3f> box() const {
    if (high[0] == 0) return {};
    return {{from_ordered_bits(~not_low[0]), from_ordered_bits(~not_low[1]), from_ordered_bits(~not_low[2])},
            {from_ordered_bits(high[0]), from_ordered_bits(high[1]), from_ordered_bits(high[2])}};
  }
};

}  // namespace voxscope
