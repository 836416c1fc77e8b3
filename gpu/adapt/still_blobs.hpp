#pragma once

#include "gpu/adapt/sketchpad.hpp"

namespace voxscope {

/// Something bright and compact in the median picture, which may be an animal at rest.
struct StillBlob {
  Rect box;
  std::vector<u32> elements;
  int peak = 0;         ///< Above its ground.
  float uncovered = 0;  ///< The share of it that is gone in some frames.
  float likeness = 0;   ///< To an animal.

  bool has_left() const { return uncovered > 0.75F; }
};

/// The scene as it looks if the animals are brighter than it.
struct StillScene {
  Sketch floor;                  ///< Without anything small and bright.
  Sketch empty;                  ///< Without those things of that kind that were ever seen to leave.
  std::vector<StillBlob> blobs;  ///< The likeliest first. None holds another.
};

/// `lowest` has each element's least value over the frames, and `allowed` is 0 where no animal is sought.
StillScene still_scene(Sketchpad& pad, const Sketch& median, const Sketch& lowest, const Sketch& allowed,
                       float least_peak);

Rect flat_box(const ObjectSums& object);
int peak_of(const ObjectSums& object);

}  // namespace voxscope
