#pragma once

#include "gpu/objects/array.hpp"

#include <voxscope.h>

namespace voxscope {

/// A voxscope_array that has been checked. Its last dimension is x.
struct CallerArray {
  /// Throws a StatusError that begins with `name`.
  CallerArray(const voxscope_array* array, const char* name);

  /// Its memory, which must be packed 32-bit integers of this size. Else it throws likewise.
  u32* as_labels(Size3 size) const;

  const char* name;
  ArrayView view;
  int dimensions = 0;
  bool on_gpu = false;
};

}  // namespace voxscope
