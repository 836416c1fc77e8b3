#pragma once

#include "core/frames/frame.hpp"
#include "gpu/device/buffer.hpp"

namespace voxscope {

/// A frame on the device as its source gave it.
struct DeviceFrame {
  DeviceView<const std::byte> bytes;
  Size2 size;
  PixelFormat format = PixelFormat::Bgr8;
  YuvPacking packing = YuvPacking::None;  ///< NV12's chroma follows its luma.
  YuvMatrix matrix{};

  /// Its samples, three a pixel in a colour frame. `T` must suit the format.
  template <class T>
  DeviceView<const T> samples() const {
    return {reinterpret_cast<const T*>(bytes.data),
            {size.width * (is_colour(format) ? 3 : 1), size.height},
            bytes.pitch};
  }
};

/// Makes room for a frame, and returns the bytes of its rows. They are padded in whole pixels, since the
/// split reads whole spans.
inline DeviceView<std::byte> resize_for_frame(Device& device, Buffer<std::byte>& buffer, Size2 size,
                                              PixelFormat format) {
  if (buffer.resize(Size2{round_up(size.width, 32) * bytes_per_pixel(format), size.height})) {
    buffer.clear();
    device.synchronise();
  }
  return buffer.view().crop({0, 0, size.width * bytes_per_pixel(format), size.height});
}

}  // namespace voxscope
