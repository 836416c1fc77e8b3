#pragma once

#include <array>
#include <vector>

#include "core/base/geometry.hpp"

namespace voxscope {

/// A track's latest centroids, oldest first.
struct TrackPath {
  static constexpr int kLength = 48;
  int count = 0;
  std::array<Vec2f, kLength> points;
};

/// The tracks of one frame. Element i belongs to the segment labeled i + 1.
struct Tracks {
  std::vector<u32> numbers;       ///< From 1, in order of first appearance.
  std::vector<TrackPath> paths;   ///< Empty unless paths were asked for.
  std::vector<int> lengths;       ///< The frames in which each has been seen so far.
  std::vector<Vec2f> velocities;  ///< In pixels a second, since it was last seen. NaN at first.
  std::vector<u32> unseen;        ///< The tracks that have no segment now, and have not ended.
};

}  // namespace voxscope
