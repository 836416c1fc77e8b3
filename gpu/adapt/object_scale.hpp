#pragma once

#include "core/settings/settings.hpp"
#include "gpu/adapt/sketch.hpp"

namespace voxscope {

/// How large the objects are, and how noisy. The default stands in where none is seen.
struct ObjectScale {
  float diameter = 20;
  float noise_blur = 0;  ///< The sigma that leaves the noise small beside their contrast.
  bool is_seen = false;
  float noise = 0;  ///< In the source's values. Only where none is seen.
};

/// What decides how a scale becomes sizes.
struct ObjectKind {
  bool are_spots = false;   ///< They are found by a band-pass.
  bool are_movers = false;  ///< They are found against a reference.
  Size3 size;
  Vec3f sides = thrice(1.0F);
};

/// Takes a rough size from the scale space, and then segments and measures until the two agree.
ObjectScale scale_of(const Sketch& sketch, bool are_spots);
/// How many pixels apart the slices seem to be, if the objects are round: the step within a slice over which
/// values change as much as from one slice to the next.
float slice_step_of(const Sketch& volume);
/// A value for every size that takes `auto`.
SegmentSettings sizes_for(const ObjectScale& scale, const ObjectKind& kind);

}  // namespace voxscope
