#pragma once

#include "gpu/adapt/empty_scene.hpp"

namespace voxscope {

struct AnimalSizes {
  SegmentSettings sizes;  ///< A value for every size that takes `auto`, and the range.
  float diameter = 0;     ///< Of the smallest animal. 0: none was seen.
};

/// Measures the animals, and tries a few thresholds and ways to part them, for the one that most often gives
/// their number.
AnimalSizes animal_sizes(Sketchpad& pad, const EmptyScene& scene, int animals);

}  // namespace voxscope
