#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// The foreground is decided on a grid of about 20,000 square cells, whatever the frame's size.
// All arithmetic is in integers, so both backends agree.

namespace voxscope::foreground {

/// Fixed-point log2 values: this is one bit.
constexpr int kBit = 256;
/// Fixed-point colours: this is one of the 255 levels.
constexpr int kLevel = 16;
constexpr int kWhite = 255 * kLevel;

/// The logarithm to base 2 of a positive value, to within 0.01.
VOXSCOPE_HD int log_bits(int value) {
  // A float's exponent is the whole part, and a parabola bends its mantissa into the rest.
  const int straight = (bits_as<int>(static_cast<float>(value)) >> 15) - 127 * kBit;
  const int part = straight & (kBit - 1);
  return straight + ((part * (kBit - part) * 89) >> 16);
}

struct alignas(8) Triple {
  std::int16_t x, y, z;
  std::int16_t padding = 0;  ///< Written, since whole triples are loaded.

  VOXSCOPE_HD static Triple of(Vec3i v) {
    return {static_cast<std::int16_t>(v.x), static_cast<std::int16_t>(v.y), static_cast<std::int16_t>(v.z)};
  }
  VOXSCOPE_HD Vec3i operator*() const { return {x, y, z}; }
};

/// A colour's lightness, redness and blueness. They are logarithms, so dark clothes differ as clearly
/// as pale ones, and a shadow changes little but the lightness.
VOXSCOPE_HD Vec3i tone_of(Vec3i colour) {
  constexpr int kFlare = 40 * kLevel;  // Keeps the noise in black from growing without end.
  const int red = log_bits(colour.x + kFlare);
  const int green = log_bits(colour.y + kFlare);
  const int blue = log_bits(colour.z + kFlare);
  return {(red + 2 * green + blue) / 4 - log_bits(kFlare), red - green, blue - (red + green) / 2};
}

VOXSCOPE_HD int magnitude(int value) { return value < 0 ? -value : value; }

/// How unlike two tones are. Shading and folds change the lightness, so it counts for less.
VOXSCOPE_HD int contrast(Vec3i a, Vec3i b) {
  return magnitude(a.x - b.x) + magnitude(a.y - b.y) * 3 / 2 + magnitude(a.z - b.z);
}

/// The element nearest to a position that may lie outside.
template <class T>
VOXSCOPE_HD T& nearest(DeviceView<T> view, int x, int y) {
  return view(clamped(x, 0, view.extent.x - 1), clamped(y, 0, view.extent.y - 1));
}

constexpr int kFullTrust = 255;

/// What a cell remembers from frame to frame. Its colours keep the exposure that the mode began with.
struct alignas(16) Memory {
  Triple scene;  ///< Its colour when nothing is in front.
  u8 trust;      ///< In `scene`. It is 0 where the scene has not been seen.
  bool object;   ///< It shows something that has come into the scene.
  bool person;   ///< Somebody covers a part of it. It is then no object's.

  VOXSCOPE_HD bool is_hidden() const { return object || person; }
};

inline const NamedKernel kShrink{"foreground.shrink", "mask", kernels::kTile};

/// The mean colour of each cell.
struct ShrinkFrame {
  Planes<const u8> frame;
  int side;
  Vec2i shift;  ///< From a cell's pixels to the frame's.
  DeviceView<Triple> colours, tones;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const int right = lesser((x + 1) * side, frame.size().width);
    const int bottom = lesser((y + 1) * side, frame.size().height);
    Vec3i sum;
    for (int row = y * side; row < bottom; ++row) {
      const int from_row = clamped(row + shift.y, 0, frame.size().height - 1);
      for (int column = x * side; column < right; ++column)
        sum = sum + frame(clamped(column + shift.x, 0, frame.size().width - 1), from_row);
    }
    const int count = (right - x * side) * (bottom - y * side);
    const Vec3i colour = sum * kLevel / Vec3i{count, count, count};
    colours(x, y) = Triple::of(colour);
    tones(x, y) = Triple::of(tone_of(colour));
  }
};

inline const NamedKernel kCover{"foreground.cover", "mask", kernels::kTile};

/// Whether any of a cell's pixels is a person's.
struct CoverCell {
  DeviceView<const u8> people;  ///< Without data if there are none.
  int side;
  DeviceView<u8> covered;

  VOXSCOPE_HD void operator()(int x, int y) const {
    u8 any = 0;
    for (int row = y * side; people.data != nullptr && row < lesser((y + 1) * side, people.extent.y); ++row) {
      for (int column = x * side; column < lesser((x + 1) * side, people.extent.x); ++column)
        any |= people(column, row);
    }
    covered(x, y) = any;
  }
};

}  // namespace voxscope::foreground
