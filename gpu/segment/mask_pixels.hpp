#pragma once

#include "core/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// A mask holds a key a pixel: 0 for background, else one bit, which for classes is the class's.
// Only its part inside the region of interest means anything.

namespace voxscope {

namespace kernels {
inline const NamedKernel kMorphology{"morphology", "mask", kTile};
inline const NamedKernel kArea{"area", "mask", kTile};
}  // namespace kernels

struct AllowPixel {
  DeviceView<const float> metres;
  DeviceView<u8> allowed;

  VOXSCOPE_HD void operator()(int x, int y) const { allowed(x, y) = metres(x, y) > 0 ? 1 : 0; }
};

struct KeepAllowed {
  DeviceView<const u8> allowed;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y) const { mask(x, y) *= allowed(x, y); }
};

/// The threshold in force: a given one, or Otsu's on the device.
struct ThresholdRange {
  Range<int> given;
  const Range<int>* chosen = nullptr;

  VOXSCOPE_HD Range<int> value() const { return chosen != nullptr ? *chosen : given; }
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

}  // namespace voxscope
