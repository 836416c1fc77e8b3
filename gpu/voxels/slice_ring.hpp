#pragma once

#include "core/portable.hpp"

namespace voxscope {

/// Which slices of a fixed stack hold the latest frames.
struct SliceRing {
  int capacity = 1;
  int filled = 0;
  int newest = -1;

  void advance() {
    newest = (newest + 1) % capacity;
    filled = lesser(filled + 1, capacity);
  }
  /// The slice of the frame `age` before the newest.
  VOXSCOPE_HD int slice_aged(int age) const { return newest >= age ? newest - age : newest - age + capacity; }
};

}  // namespace voxscope
