#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/sources/frame_pool.hpp"

namespace voxscope {

/// Without the spaces that pad a short code.
std::string fourcc_name(u32 code);
u32 fourcc_code(std::string name);

/// Whether frames in this format can be read.
bool is_readable_format(std::string_view name);
bool is_jpeg_format(std::string_view name);
/// A readable format's place in the order of preference: uncompressed colour, MJPG, Bayer, grey.
int format_rank(std::string_view name);
/// The pixels that a readable format gives.
PixelFormat pixels_of_format(std::string_view name);

/// What the bytes of a driver's buffer mean.
struct BufferLayout {
  std::string format;  ///< A FourCC.
  Size2 size;
  std::size_t pitch = 0;  ///< Of the first plane. Less than a row means no padding.
  /// The shares of red and blue in luma, which are BT.601's here.
  double red_share = 0.299, blue_share = 0.114;
  bool full_range = false;  ///< Else black is 16 and white 235. Grey keeps its values either way.
};

/// Fills a slot of the layout's size from an uncompressed buffer. False if there are too few bytes.
bool convert_buffer(const BufferLayout& layout, std::span<const u8> bytes, const Slot& slot);

/// None unless the GPU can take such a buffer as it is.
YuvPacking packing_of(const BufferLayout& layout);
YuvMatrix yuv_matrix_of(const BufferLayout& layout);

/// Fills a slot of that packing. False if there are too few bytes.
bool copy_yuv(const BufferLayout& layout, std::span<const u8> bytes, const Slot& slot);

}  // namespace voxscope
