#pragma once

#include <filesystem>
#include <functional>

#include "core/frame.hpp"

namespace voxscope {

/// Whether the extension, in any case, is a still image's.
bool is_image_file(const std::filesystem::path& file);

/// Decodes any image but a TIFF, and lends it to `use`: upright, in its own depth and without alpha.
/// Returns whether the file is an animation, of which that was the first picture.
bool decode_image(const std::filesystem::path& file, const std::function<void(const FrameView&)>& use);

}  // namespace voxscope
