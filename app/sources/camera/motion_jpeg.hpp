#pragma once

#include <functional>
#include <span>

#include "app/sources/frame_pool.hpp"

namespace voxscope {

/// Decodes one frame of a camera's MJPG into a BGR slot from `new_slot`, and prints nothing. The slot is
/// empty if part of the picture is missing. Spare bytes, and the lack of Huffman tables or of an end
/// marker, are habits of good cameras.
Slot decode_motion_jpeg(std::span<const u8> bytes, const std::function<Slot(Size2)>& new_slot);

}  // namespace voxscope
