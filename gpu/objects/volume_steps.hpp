#pragma once

#include "gpu/device/intrinsics.hpp"
#include "gpu/objects/array.hpp"

// From a volume's values to its mask, where that takes more than a range.

namespace voxscope {

VOXSCOPE_HD double number_at(const ArrayView& values, Vec3i at) {
  return with_voxel_type(values.type,
                         [&]<class T>(T) { return static_cast<double>(element<T>(values.address(at))); });
}

/// Spreads the values over 16 bits, for the steps before the threshold. NaN becomes 0.
struct SpreadVoxel {
  ArrayView values;
  double zero, scale;
  DeviceView<u16> spread;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const double level = (number_at(values, {x, y, z}) - zero) * scale;
    spread(x, y, z) = level > 0 ? static_cast<u16>(rint(lesser(level, 65535.0))) : 0;
  }
};

struct BinSpread {
  DeviceView<const u16> spread;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int z, const Count& count) const {
    count(spread(x, y, z));
  }
};

struct SelectVoxel {
  ArrayView values;
  Range<double> range;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    mask(x, y, z) = range.contains(number_at(values, {x, y, z})) ? 1 : 0;
  }
};

/// Marks the pieces of the background that reach a face, and then fills the others.
struct FillCavities {
  DeviceView<const u32> pieces;
  u32* is_open;
  bool fills;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const u32 piece = pieces(x, y, z);
    if (piece == 0) return;
    const auto is_at_end = [](int place, int side) { return side > 1 && (place == 0 || place == side - 1); };
    if (fills) {
      mask(x, y, z) = is_open[piece] == 0 ? 1 : 0;
    } else if (is_at_end(x, mask.extent.x) || is_at_end(y, mask.extent.y) || is_at_end(z, mask.extent.z)) {
      atomic_write(is_open + piece, 1U);
    }
  }
};

}  // namespace voxscope
