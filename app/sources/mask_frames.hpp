#pragma once

#include <string_view>

#include "app/formats/stack_reader.hpp"
#include "app/sources/frame_pool.hpp"

namespace voxscope {

/// Fills a slot of U32 with the values of a label image, or with its colours as 0xRRGGBB. Throws an Error
/// that names `source` if they are no labels.
void fill_with_masks(const Slot& slot, const FrameView& image, std::string_view source);
/// Likewise from a grey picture's packed samples, which floats would not keep apart.
void fill_with_masks(const Slot& slot, const std::byte* samples, VoxelType type, std::string_view source);

/// For masks in a format that changes values.
[[noreturn]] void refuse_lossy_masks(std::string_view source, std::string_view format);

}  // namespace voxscope
