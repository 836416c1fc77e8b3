#pragma once

#include "core/frame.hpp"
#include "gpu/device/buffer.hpp"

namespace voxscope {

/// A frame on the device as its source gave it.
struct DeviceFrame {
  DeviceView<const std::byte> bytes;
  Size2 size;
  PixelFormat format = PixelFormat::Bgr8;

  /// Its samples, three a pixel in a colour frame. `T` must suit the format.
  template <class T>
  DeviceView<const T> samples() const {
    return {reinterpret_cast<const T*>(bytes.data),
            {size.width * (is_colour(format) ? 3 : 1), size.height},
            bytes.pitch};
  }
};

}  // namespace voxscope
