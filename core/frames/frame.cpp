#include "core/frames/frame.hpp"

#include <fmt/core.h>

#include <array>

#include "core/base/error.hpp"

namespace voxscope {

std::string_view name_of(PixelFormat format) {
  constexpr std::array<std::string_view, 7> kNames{"u8", "u16", "f32", "bgr8", "bgr16", "bgrf32", "u32"};
  return kNames.at(static_cast<std::size_t>(format));
}

void check_frame_size(i64 width, i64 height, std::string_view source) {
  if (width <= 0 || height <= 0)
    throw Error(fmt::format("{}: a frame of {}x{} has no pixels", source, width, height));
  if (width > kMaxFrameSide || height > kMaxFrameSide ||
      static_cast<std::size_t>(width * height) > kMaxFramePixels) {
    throw Error(fmt::format(
        "{}: a frame of {}x{} is past the limit of {} a side and {} pixels; scale it down or crop it", source,
        width, height, kMaxFrameSide, kMaxFramePixels));
  }
}

}  // namespace voxscope
