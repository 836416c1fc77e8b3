#pragma once

#include <filesystem>
#include <functional>

#include "core/frames/frame.hpp"

namespace voxscope {

/// Whether the file holds still pictures. A run of JPEGs or an animated PNG does only if it is named so.
/// Throws an Error for a format that is known and not read.
bool is_image_file(const std::filesystem::path& file);

/// Decodes any image but a stack, and lends it to `use`: upright, in its own depth and without alpha.
/// Returns whether the file has further pictures, as an animation does.
bool decode_image(const std::filesystem::path& file, const std::function<void(const FrameView&)>& use);

}  // namespace voxscope
