#pragma once

#include <cstring>

#include "core/base/view.hpp"
#include "core/frames/frame.hpp"

namespace voxscope {

/// Rows in the caller's memory, at any alignment and with a stride of either sign.
struct CallerRows {
  Size2 size;
  std::ptrdiff_t stride = 0;

  /// Throws an Error unless the size is within the limits and a row fits in the stride.
  void check(std::size_t pixel_bytes) const;

  template <class T>
  void write(void* top_row, const HostImage<T>& image) const {
    for (int y = 0; y < size.height; ++y)
      std::memcpy(static_cast<std::byte*>(top_row) + y * stride, image.view().row(y), size.width * sizeof(T));
  }
};

/// One of voxscope.h's pixel formats, and the pipeline's format that it is copied into.
class CallerFormat {
 public:
  /// Throws an Error for an unknown number.
  explicit CallerFormat(int number);

  PixelFormat stored() const { return stored_; }
  int pixel_bytes() const { return pixel_bytes_; }
  /// Copies a frame into packed rows of the stored format.
  void read(std::byte* to, const void* top_row, const CallerRows& rows) const;

 private:
  PixelFormat stored_ = PixelFormat::Bgr8;
  int pixel_bytes_ = 0;
  bool red_first_ = false;
};

}  // namespace voxscope
