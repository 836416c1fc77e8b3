#pragma once

#include <cstdlib>
#include <string_view>

#include "core/base/error.hpp"
#include "core/frames/volume.hpp"

namespace voxscope::fuzz {

/// A target's own check of one input. It may throw Error, and nothing else.
void try_input(std::string_view bytes);

inline void require(bool condition) {
  if (!condition) std::abort();
}

inline void require_whole(const Volume& volume) {
  require(!volume.data.empty() && volume.data.size() == volume.size.count() * bytes_per_voxel(volume.type));
  require(volume.spacing.x > 0 && volume.spacing.y > 0 && volume.spacing.z > 0);
}

}  // namespace voxscope::fuzz
