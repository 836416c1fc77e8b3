#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/voxels/cube_grid.hpp"

// The frame as cubes, and ways to come by their colours.

namespace voxscope {

/// Inflated depths are kept as their squares, in this part of a square cube.
constexpr int kSquareOne = 256;

/// What one frame shows of a cube's pixels.
struct Sighting {
  u32 label;  ///< Of the segment that fills it. 0: none does.
  u16 x, y;   ///< One of its pixels, in that segment if there is one.
  /// The mean colours within the segment and outside all. Alpha 0: there is no such pixel.
  Rgba figure, ground;
  float distance = 0;      ///< Of that pixel, in metres. 0: unknown.
  u8 key = 0;              ///< The bit of the person whose it is. 0: nobody's.
  bool is_veiled = false;  ///< A limb is here or very near, whatever the label says.
};

/// What a figure is like at one of its voxels.
struct FigurePoint {
  Vec3f colour;  ///< sRGB, from 0 to 1.
  Vec3f normal;  ///< Of the round surface that the cubes stand for, and of any length.
  int row = 0;   ///< Of the sighting that it was made from.
  bool is_body = false;
};

/// A colour that follows real change at once, and noise not at all.
struct SteadyColour {
  static constexpr int kOne = 16;
  static constexpr int kDeadBand = 4;
  u16 red, green, blue;  ///< A running mean.
  Rgba shown;

  VOXSCOPE_HD static SteadyColour of(Vec3i colour) {
    const Vec3<u16> mean = (colour * kOne).as<u16>();
    const Vec3<u8> bytes = colour.as<u8>();
    return {mean.x, mean.y, mean.z, {bytes.x, bytes.y, bytes.z, 255}};
  }

  /// The share of `colour` that enters the mean rises with its distance, up to `most` sixteenths.
  VOXSCOPE_HD SteadyColour towards(Vec3i colour, int most = kOne) const {
    const auto farthest = [](Vec3i gap) {
      return greater(greater(distance(gap.x, 0), distance(gap.y, 0)), distance(gap.z, 0));
    };
    Vec3i mean{red, green, blue};
    const Vec3i gap = colour * kOne - mean;
    mean = mean + gap * clamped(farthest(gap) / kOne - 6, 2, most) / Vec3i{kOne, kOne, kOne};
    const Vec3i rounded = (mean + Vec3i{kOne / 2, kOne / 2, kOne / 2}) / Vec3i{kOne, kOne, kOne};
    const bool holds = farthest(rounded - Vec3i{shown.red, shown.green, shown.blue}) <= kDeadBand;
    const Vec3<u16> kept = mean.as<u16>();
    return {kept.x, kept.y, kept.z, holds ? shown : of(rounded).shown};
  }
};

VOXSCOPE_HD Vec3i channels_of(Rgba colour) { return {colour.red, colour.green, colour.blue}; }

/// The cube `reach` inwards from a rim, and otherwise the same. A rim holds some of the room's colour.
template <class IsInside>
VOXSCOPE_HD Vec2i inwards(int x, int y, int reach, const IsInside& is_inside) {
  const auto inside = [&](int dx, int dy) { return is_inside(x + reach * dx, y + reach * dy) ? reach : 0; };
  return {x + inside(1, 0) - inside(-1, 0), y + inside(0, 1) - inside(0, -1)};
}

/// Blends the nearest cubes that `shows` in eight directions. Left and right count `sideways` times as much
/// as the others. Where there is none, it gives `otherwise`.
template <class Shows, class ColourAt>
VOXSCOPE_HD Vec3i blend_nearest(int x, int y, Size3 extent, int sideways, const Shows& shows,
                                const ColourAt& colour_at, Vec3i otherwise) {
  Vec3i sum;
  int weights = 0;
  for (int direction = 0; direction < 9; ++direction) {
    const int dx = direction % 3 - 1;
    const int dy = direction / 3 - 1;
    for (int steps = 1; direction != 4 && extent.contains({x + steps * dx, y + steps * dy, 0});
         steps += 1 + steps / 8) {
      if (!shows(x + steps * dx, y + steps * dy)) continue;
      const int weight = 1 + ((dy == 0 ? sideways : 1) << 15) / (steps * steps);
      sum = sum + colour_at(x + steps * dx, y + steps * dy) * weight, weights += weight;
      break;
    }
  }
  return weights > 0 ? sum / thrice(weights) : otherwise;
}

}  // namespace voxscope
