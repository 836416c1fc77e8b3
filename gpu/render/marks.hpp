#pragma once

#include "core/results/requests.hpp"

namespace voxscope {

/// What is selected or pointed at, as kernels take it.
struct Marks {
  u32 segment = 0;
  u32 track = 0;
  bool has_colour = false;
  Vec3i colour;
};

inline Marks marks_of(const Highlight& highlight) {
  return {highlight.segment, highlight.track, highlight.colour.has_value(),
          highlight.colour.value_or(Vec3i{})};
}

VOXSCOPE_HD Vec3f accent() { return {1.0F, 0.78F, 0.22F}; }

VOXSCOPE_HD Vec3f dimmed(Vec3f colour) {
  const float grey = dot(colour, {0.3F, 0.59F, 0.11F});
  return mix(colour, {grey, grey, grey}, 0.6F) * 0.42F + Vec3f{0.07F, 0.07F, 0.08F};
}

}  // namespace voxscope
