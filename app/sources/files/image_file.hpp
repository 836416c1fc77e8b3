#pragma once

#include <filesystem>
#include <functional>

#include "app/sources/source.hpp"

namespace voxscope {

/// Whether the file holds still pictures. A run of JPEGs or an animated PNG does only if it is named so.
/// Throws an Error for a format that is known and not read.
bool is_image_file(const std::filesystem::path& file);

/// What else a decoded file holds.
struct PictureNotes {
  bool has_others = false;  ///< Further pictures, as an animation does.
  bool has_scale =
      false;  ///< A PFM's factor, which some programs multiply by, some divide by and some ignore.
};

/// Decodes any image but a stack, and lends it to `use`: upright, in its own depth and without alpha.
PictureNotes decode_image(const std::filesystem::path& file, const std::function<void(const FrameView&)>& use,
                          SourceRole role = SourceRole::Picture);

}  // namespace voxscope
