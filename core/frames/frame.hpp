#pragma once

#include <string_view>

#include "core/base/geometry.hpp"
#include "core/frames/yuv.hpp"

namespace voxscope {

constexpr int kMaxFrameSide = 16384;
constexpr std::size_t kMaxFramePixels = std::size_t{1} << 27;

/// Only masks are of Labels32.
enum class PixelFormat { Grey8, Grey16, Float32, Bgr8, Bgr16, BgrFloat32, Labels32 };

constexpr bool is_colour(PixelFormat format) {
  return format == PixelFormat::Bgr8 || format == PixelFormat::Bgr16 || format == PixelFormat::BgrFloat32;
}

constexpr bool is_float(PixelFormat format) {
  return format == PixelFormat::Float32 || format == PixelFormat::BgrFloat32;
}

constexpr bool is_eight_bit(PixelFormat format) {
  return format == PixelFormat::Grey8 || format == PixelFormat::Bgr8;
}

/// Calls `action` with a zero of the type of one channel. Not for masks.
template <class Action>
auto with_sample_type(PixelFormat format, const Action& action) {
  if (is_float(format)) return action(float{});
  return is_eight_bit(format) ? action(u8{}) : action(u16{});
}

constexpr int bytes_per_pixel(PixelFormat format) {
  switch (format) {
    case PixelFormat::Grey8: return 1;
    case PixelFormat::Grey16: return 2;
    case PixelFormat::Bgr8: return 3;
    case PixelFormat::Float32:
    case PixelFormat::Labels32: return 4;
    case PixelFormat::Bgr16: return 6;
    case PixelFormat::BgrFloat32: return 12;
  }
  return 0;
}

/// "u8", "u16", "f32", "bgr8", "bgr16", "bgrf32" or "u32".
std::string_view name_of(PixelFormat format);

/// The shape of headerless little-endian frames.
struct RawLayout {
  Size2 size;
  PixelFormat format = PixelFormat::Grey8;
  bool operator==(const RawLayout&) const = default;
};

/// A frame in memory that someone else owns.
struct FrameView {
  const std::byte* data = nullptr;
  Size2 size;
  std::size_t pitch = 0;  ///< Bytes from row to row: any number that holds a row.
  PixelFormat format = PixelFormat::Bgr8;
  bool on_gpu = false;  ///< Then the host cannot read it.
  /// Only for Bgr8, and only where SourceOptions allow it. `on_host` in gpu/image gives the plain pixels.
  YuvPacking packing = YuvPacking::None;
  const std::byte* chroma = nullptr;  ///< With the same pitch.
  YuvMatrix matrix{};

  bool is_plain() const { return !on_gpu && packing == YuvPacking::None; }

  int stored_pixel_bytes() const {
    return packing == YuvPacking::None ? bytes_per_pixel(format) : (packing == YuvPacking::Yuyv ? 2 : 1);
  }
  std::size_t row_bytes() const { return static_cast<std::size_t>(size.width) * stored_pixel_bytes(); }
  int chroma_rows() const { return packing == YuvPacking::Nv12 ? size.height / 2 : 0; }
};

/// Throws an Error that names `source` if a frame of this size is empty or past the limits.
void check_frame_size(i64 width, i64 height, std::string_view source);

}  // namespace voxscope
