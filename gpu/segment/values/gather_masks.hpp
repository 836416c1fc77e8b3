#pragma once

#include <string_view>

#include "gpu/device/intrinsics.hpp"
#include "gpu/objects/array.hpp"

namespace voxscope {

constexpr std::string_view kMaskValuesRule =
    "its values must be whole numbers from 0 to 2^32 - 1, with 0 for the background; round probabilities, "
    "and add 1 where the background is -1";

/// Copies a pixel of a label image into packed rows. Bytes of blue, green and red, along z, give 0xRRGGBB.
struct GatherMaskValue {
  ArrayView array;
  u32* values;
  u32* lost;  ///< Set if a value breaks kMaskValuesRule.

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr double kGreatest = 0xFFFFFFFF;
    u32 packed = 0;
    with_voxel_type(array.type, [&]<class T>(T) {
      for (int channel = 0; channel < array.size.z; ++channel) {
        const auto value = static_cast<double>(array.meaning(element<T>(array.address({x, y, channel}))));
        const u32 whole = value >= 0 && value <= kGreatest ? static_cast<u32>(value) : 0;
        if (whole != value) atomic_write(lost, 1U);
        packed |= whole << (8 * channel);
      }
    });
    values[static_cast<std::size_t>(y) * array.size.x + x] = packed;
  }
};

}  // namespace voxscope
