#pragma once

#include <cstring>

#include "app/library/boundary.hpp"
#include "core/base/view.hpp"
#include "core/frames/frame.hpp"

namespace voxscope {

/// Rows in the caller's memory, at any alignment and with a stride of either sign.
struct CallerRows {
  Size2 size;
  std::ptrdiff_t stride = 0;

  /// Throws a StatusError unless the size is within the limits and a row fits in the stride.
  void check(std::size_t pixel_bytes) const {
    argument([&] { check_frame_size(size.width, size.height, "width and height"); });
    const auto row_bytes = static_cast<std::ptrdiff_t>(size.width * pixel_bytes);
    if (stride < row_bytes && stride > -row_bytes) {
      throw StatusError(
          VOXSCOPE_BAD_ARGUMENT,
          fmt::format("a stride of {} cannot hold a row of {} bytes; give it in bytes", stride, row_bytes));
    }
  }

  template <class T>
  void write(void* top_row, const HostImage<T>& image) const {
    for (int y = 0; y < size.height; ++y)
      std::memcpy(static_cast<std::byte*>(top_row) + y * stride, image.view().row(y), size.width * sizeof(T));
  }
};

}  // namespace voxscope
