#pragma once

#include "core/settings/colour_space.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// A colour map at a position from 0 to 1, as sRGB.
VOXSCOPE_HD Vec3f mapped(ColourMap map, float at) {
  const auto ramp = [at](Vec3f dark, Vec3f low, Vec3f high, Vec3f light) {
    if (at < 1.0F / 3) return mix(dark, low, 3 * at);
    return at < 2.0F / 3 ? mix(low, high, 3 * at - 1) : mix(high, light, 3 * at - 2);
  };
  switch (map) {
    case ColourMap::Bone:
      return ramp({0.02F, 0.02F, 0.04F}, {0.36F, 0.34F, 0.38F}, {0.76F, 0.70F, 0.62F}, {1, 0.98F, 0.92F});
    case ColourMap::Hot:
      return ramp({0.03F, 0, 0.02F}, {0.70F, 0.10F, 0.08F}, {1, 0.62F, 0.10F}, {1, 1, 0.85F});
    case ColourMap::Ocean:
      return ramp({0.01F, 0.02F, 0.10F}, {0.06F, 0.30F, 0.60F}, {0.15F, 0.72F, 0.74F}, {0.90F, 1, 0.95F});
    case ColourMap::Spectrum: return hsv_to_srgb({125 * (1 - at), 215, 120 + 135 * lesser(1, 3 * at)});
    default: return {at, at, at};
  }
}

/// Red for near, blue for far and black for no reading. The steps are even in depth, or else in disparity.
VOXSCOPE_HD Vec3f depth_colour(float metres, Range<float> ends, bool by_disparity = false) {
  if (metres == 0) return {};
  const float part = (ends.high - metres) / (ends.high - ends.low) * (by_disparity ? ends.low / metres : 1);
  return mapped(ColourMap::Spectrum, clamped(part, 0.0F, 1.0F));
}

}  // namespace voxscope
