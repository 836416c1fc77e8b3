#pragma once

#include "core/settings/launch_shape.hpp"
#include "core/settings/place.hpp"
#include "gpu/depth/margins.hpp"
#include "gpu/image/otsu.hpp"
#include "gpu/image/planes.hpp"

// A mask holds a key a pixel: 0 for background, else one bit, which for classes is the class's.
// Only its part inside the region of interest means anything.

namespace voxscope {

namespace kernels {
inline const NamedKernel kMorphology{"morphology", "mask", kTile};
inline const NamedKernel kArea{"area", "mask", kTile};
inline const NamedKernel kHoles{"holes", "mask", kTile};
}  // namespace kernels

struct AllowPixel {
  DeviceView<const float> metres;  ///< Without data if distances do not matter.
  Place arena;
  Margins margins;
  DeviceView<u8> allowed;

  VOXSCOPE_HD void operator()(int x, int y) const {
    allowed(x, y) = (metres.data == nullptr || metres(x, y) > 0) && (arena.empty() || arena.contains(x, y)) &&
                            !margins.contain(x, y)
                        ? 1
                        : 0;
  }
};

struct KeepAllowed {
  DeviceView<const u8> allowed;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y) const { mask(x, y) *= allowed(x, y); }
};

struct Roughness {
  u64 steps, pairs;
};

/// The threshold in force: a given one, or Otsu's on the device.
struct ThresholdRange {
  Range<int> given;
  const Otsu::Result* chosen = nullptr;
  const Roughness* roughness = nullptr;  ///< With `chosen`.
  int fraction_bits = 0;                 ///< Of the values that it tests.
  bool keeps_lower = false;              ///< Of Otsu's two classes.
  int percent = 100;                     ///< Of Otsu's threshold.

  /// In the scale of the values that it tests.
  VOXSCOPE_HD Range<int> tested() const {
    const int half = (1 << fraction_bits) / 2;
    if (chosen == nullptr)
      return {(given.low << fraction_bits) - half, (given.high << fraction_bits) + greater(half - 1, 0)};
    const Range<int> upper = chosen->upper;
    return keeps_lower ? Range<int>{0, upper.low - 1}
                       : Range<int>{divide_up(upper.low * percent, 100), upper.high};
  }
  /// Whether the histogram has one hump, and the classes are little further apart than nearby pixels are.
  VOXSCOPE_HD bool splits_noise() const {
    return chosen != nullptr && chosen->explained < 0.8F &&
           chosen->gap * static_cast<float>(roughness->pairs) < 2.6F * static_cast<float>(roughness->steps);
  }
  /// In the frame's own scale.
  VOXSCOPE_HD Range<int> value() const {
    return chosen == nullptr
               ? given
               : Range<int>{divide_up(tested().low, 1 << fraction_bits), tested().high >> fraction_bits};
  }
};

/// Erodes or dilates every key's bit along one axis. Pixels outside the area do not count.
struct MorphPixel {
  DeviceView<const u8> from;
  DeviceView<u8> to;
  Rect area;
  int radius;
  bool along_x;
  bool dilate;
  /// Set for the last pass of a closing, which may only fill background, with one class.
  DeviceView<const u8> original;

  VOXSCOPE_HD void operator()(int column, int row) const {
    const int x = area.left + column;
    const int y = area.top + row;
    const int along = along_x ? column : row;
    const int before = lesser(radius, along);
    const int after = lesser(radius, (along_x ? area.width : area.height) - 1 - along);
    const std::ptrdiff_t step = along_x ? 1 : static_cast<std::ptrdiff_t>(from.pitch);
    const u8* centre = &from(x, y);
    u32 any = 0;
    u32 all = 0xFF;
    for (int i = -before; i <= after; ++i) {
      any |= centre[i * step];
      all &= centre[i * step];
    }
    u32 key = dilate ? any : all;
    if (original.data != nullptr) key = original(x, y) != 0 ? original(x, y) : key & -key;
    to(x, y) = key;
  }
};

/// Notes for each piece of the background the keys around it. One that is open to the outside gets them all.
struct SurroundHoles {
  DeviceView<const u8> mask;
  DeviceView<const u32> pieces;
  Rect area;
  u32* keys;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if (pieces(x, y) == 0) return;
    const bool is_open = x == area.left || y == area.top || x == area.right() - 1 || y == area.bottom() - 1;
    const u32 around = is_open ? ~0U : mask(x - 1, y) | mask(x + 1, y) | mask(x, y - 1) | mask(x, y + 1);
    if (around != 0 && (around & ~atomic_read(keys + pieces(x, y))) != 0)
      atomic_or(keys + pieces(x, y), around);
  }
};

/// Fills the pieces that one key surrounds.
struct FillEnclosed {
  DeviceView<const u32> pieces;
  const u32* keys;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if (const u32 around = keys[pieces(x, y)]; count_bits(around) == 1) mask(x, y) = around;
  }
};

struct InvertMask {
  DeviceView<const u8> from;
  DeviceView<u8> to;
  VOXSCOPE_HD void operator()(int x, int y) const { to(x, y) = from(x, y) == 0 ? 1 : 0; }
};

}  // namespace voxscope
