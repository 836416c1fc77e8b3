#pragma once

#include <optional>
#include <string_view>

namespace voxscope {

/// What must be known before an image is decoded, and OpenCV does not tell: it inflates any size, and
/// paints the rest of a truncated JPEG grey.
struct ImageHeader {
  long width = 1, height = 1;
  bool grey = false;  ///< A PNG without colour, with or without alpha.
  bool complete = true;
  bool animated = false;
  /// A WebP's EXIF orientation, 1 to 8. OpenCV applies that of the other formats.
  std::optional<int> orientation;
  bool is_followed = false;  ///< A JPEG by another, as in Motion JPEG.
};

/// Reads PNG, JPEG and WebP. Other formats get the defaults, and are checked as they are decoded.
ImageHeader read_image_header(std::string_view bytes);

}  // namespace voxscope
