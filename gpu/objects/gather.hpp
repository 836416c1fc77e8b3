#pragma once

#include "gpu/device/for_each.hpp"
#include "gpu/device/intrinsics.hpp"
#include "gpu/objects/array.hpp"

namespace voxscope {

/// Copies a pixel of an array, whose z is the channel, into a frame of grey or of blue, green and red.
template <class To>
struct GatherPixel {
  ArrayView array;
  int channels;
  bool red_first;
  To* pixels;
  u32* lost;  ///< Set if an integer does not fit.

  VOXSCOPE_HD void operator()(int x, int y) const {
    To* pixel = pixels + (static_cast<std::size_t>(y) * array.size.x + x) * channels;
    const std::byte* first = array.address({x, y, 0});
    with_voxel_type(array.type, [&]<class T>(T) {
      for (int channel = 0; channel < channels; ++channel) {
        const T value = array.meaning(
            element<T>(first, (red_first ? channels - 1 - channel : channel) * array.strides.z));
        pixel[channel] = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): checked below
        if constexpr (std::is_integral_v<T>) {
          if (static_cast<u64>(value) > 0xFFFF) atomic_write(lost, 1U);
        }
      }
    });
  }
};

}  // namespace voxscope
