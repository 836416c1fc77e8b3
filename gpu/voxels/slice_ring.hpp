#pragma once

#include "core/base/portable.hpp"

namespace voxscope {

/// Which slices of a fixed stack hold the latest frames.
struct SliceRing {
  int length = 1;    ///< The most frames on show.
  int capacity = 1;  ///< Slices, with spares for stepping back.
  int filled = 1;
  int newest = 0;

  /// The slice of the frame `age` before the newest.
  VOXSCOPE_HD int slice_aged(int age) const { return newest >= age ? newest - age : newest - age + capacity; }
};

}  // namespace voxscope
