#pragma once

#include <filesystem>

#include "core/frames/frame.hpp"

namespace voxscope {

/// Pixels to be written, owned by someone else: a frame, or a rendered view with straight alpha.
struct Picture {
  Picture(const FrameView& frame) : view(frame) {}
  /// Rows are packed.
  Picture(const Rgba* pixels, Size2 size)
      : view{reinterpret_cast<const std::byte*>(pixels), size, size.width * sizeof(Rgba)}, rgba(true) {}

  FrameView view;
  bool rgba = false;  ///< If so, `view.format` does not apply.
};

/// Whether the extension, in any case, is one that `write_image` takes: .png, .jpg, .tif, .bmp, .webp, .ppm.
bool is_image_output(const std::filesystem::path& file);
/// Likewise for VideoWriter: .mp4, .mkv, .webm or .gif.
bool is_video_output(const std::filesystem::path& file);

/// Writes the whole file or none of it. PNG and TIFF keep 16 bits, and TIFF keeps floats. PNG and
/// WebP keep alpha, and the others lay the picture over black.
void write_image(const std::filesystem::path& file, const Picture& picture);

}  // namespace voxscope
