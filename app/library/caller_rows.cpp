#include "app/library/caller_rows.hpp"

#include <fmt/core.h>
#include <voxscope.h>

#include "core/base/error.hpp"

namespace voxscope {

static_assert(static_cast<int>(PixelFormat::Bgr16) == VOXSCOPE_BGR16);

void CallerRows::check(std::size_t pixel_bytes) const {
  check_frame_size(size.width, size.height, "width and height");
  const auto row_bytes = static_cast<std::ptrdiff_t>(size.width * pixel_bytes);
  if (stride < row_bytes && stride > -row_bytes)
    throw Error(
        fmt::format("a stride of {} cannot hold a row of {} bytes; give it in bytes", stride, row_bytes));
}

CallerFormat::CallerFormat(int number) : red_first_(number == VOXSCOPE_RGB8 || number == VOXSCOPE_RGBA8) {
  if (number < 0 || number > VOXSCOPE_RGBA8)
    throw Error(fmt::format("{} is no pixel format; use one from voxscope.h, such as VOXSCOPE_BGR8", number));
  if (number <= VOXSCOPE_BGR16) stored_ = static_cast<PixelFormat>(number);
  pixel_bytes_ = number == VOXSCOPE_BGRA8 || number == VOXSCOPE_RGBA8 ? 4 : bytes_per_pixel(stored_);
}

void CallerFormat::read(std::byte* to, const void* top_row, const CallerRows& rows) const {
  const std::size_t row_bytes = static_cast<std::size_t>(rows.size.width) * bytes_per_pixel(stored_);
  const int blue = red_first_ ? 2 : 0;
  for (int y = 0; y < rows.size.height; ++y, to += row_bytes) {
    const std::byte* from = static_cast<const std::byte*>(top_row) + y * rows.stride;
    if (!red_first_ && pixel_bytes_ == bytes_per_pixel(stored_)) {
      std::memcpy(to, from, row_bytes);
      continue;
    }
    for (std::byte* pixel = to; pixel < to + row_bytes; pixel += 3, from += pixel_bytes_) {
      pixel[0] = from[blue];
      pixel[1] = from[1];
      pixel[2] = from[2 - blue];
    }
  }
}

}  // namespace voxscope
