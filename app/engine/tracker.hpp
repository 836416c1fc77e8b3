#pragma once

#include <span>
#include <vector>

#include "gpu/core/segment.hpp"
#include "gpu/core/settings.hpp"
#include "gpu/core/tracks.hpp"

namespace voxscope {

/// Gives segments numbers that persist from frame to frame.
class Tracker {
 public:
  const Tracks& tracks() const { return tracks_; }

 private:
  Tracks tracks_;
};

}  // namespace voxscope
