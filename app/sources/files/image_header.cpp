#include "app/sources/files/image_header.hpp"

#include <algorithm>

namespace voxscope {
namespace {

/// Bytes past the end count as 0.
long byte_at(std::string_view bytes, std::size_t at) {
  return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0;
}

long big_endian(std::string_view bytes, std::size_t at, int count) {
  long value = 0;
  for (int i = 0; i < count; ++i) value = value << 8 | byte_at(bytes, at + i);
  return value;
}

long little_endian(std::string_view bytes, std::size_t at, int count) {
  long value = 0;
  for (int i = count - 1; i >= 0; --i) value = value << 8 | byte_at(bytes, at + i);
  return value;
}

ImageHeader png_header(std::string_view bytes) {
  constexpr int kColourBit = 2, kChunkOverhead = 12;
  ImageHeader header{big_endian(bytes, 16, 4), big_endian(bytes, 20, 4),
                     (byte_at(bytes, 25) & kColourBit) == 0, false};
  for (std::size_t at = 8; !header.complete && at + kChunkOverhead <= bytes.size();
       at += kChunkOverhead + big_endian(bytes, at, 4)) {
    header.animated = header.animated || bytes.substr(at + 4, 4) == "acTL";
    header.complete = bytes.substr(at + 4, 4) == "IEND";
  }
  return header;
}

/// Steps over segments by their length, since an EXIF thumbnail has a size and an end marker of its own.
ImageHeader jpeg_header(std::string_view bytes) {
  ImageHeader header{.complete = false};
  for (std::size_t at = 2; !header.complete && (at = bytes.find('\xFF', at)) != std::string_view::npos;) {
    const long marker = byte_at(bytes, at + 1);
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    const bool starts_frame = marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
    if (starts_frame) {
      header.height = big_endian(bytes, at + 5, 2);
      header.width = big_endian(bytes, at + 7, 2);
    }
    header.complete = marker == 0xD9;
    header.is_followed = header.complete && bytes.find("\xFF\xD8\xFF", at) != std::string_view::npos;
    at += has_length ? 2 + big_endian(bytes, at + 2, 2) : 1;
  }
  return header;
}

int exif_orientation(std::string_view exif) {
  constexpr long kOrientationTag = 0x112, kEntryBytes = 12;
  if (exif.starts_with("Exif")) exif.remove_prefix(std::min<std::size_t>(6, exif.size()));
  const auto number = exif.starts_with("MM") ? big_endian : little_endian;
  const long directory = number(exif, 4, 4);
  for (long entry = 0; entry < number(exif, directory, 2); ++entry) {
    const long at = directory + 2 + entry * kEntryBytes;
    const long value = number(exif, at + 8, 2);
    if (number(exif, at, 2) == kOrientationTag && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

ImageHeader extended_webp_header(std::string_view bytes, bool complete) {
  constexpr long kAnimationBit = 2;
  ImageHeader header{little_endian(bytes, 24, 3) + 1, little_endian(bytes, 27, 3) + 1, false, complete,
                     (byte_at(bytes, 20) & kAnimationBit) != 0};
  // Chunks are padded to an even length.
  for (std::size_t at = 12; at + 8 <= bytes.size(); at += 8 + (little_endian(bytes, at + 4, 4) + 1) / 2 * 2)
    if (bytes.substr(at, 4) == "EXIF") header.orientation = exif_orientation(bytes.substr(at + 8));
  return header;
}

ImageHeader webp_header(std::string_view bytes) {
  constexpr long kSideMask = 0x3FFF;
  const bool complete = little_endian(bytes, 4, 4) + 8 <= static_cast<long>(bytes.size());
  const long packed = little_endian(bytes, 21, 4);
  switch (byte_at(bytes, 15)) {
    case 'X': return extended_webp_header(bytes, complete);
    case 'L': return {(packed & kSideMask) + 1, (packed >> 14 & kSideMask) + 1, false, complete};
    default:
      return {little_endian(bytes, 26, 2) & kSideMask, little_endian(bytes, 28, 2) & kSideMask, false,
              complete};
  }
}

}  // namespace

ImageHeader read_image_header(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return png_header(bytes);
  if (bytes.starts_with("\xFF\xD8")) return jpeg_header(bytes);
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return webp_header(bytes);
  return {};
}

}  // namespace voxscope
