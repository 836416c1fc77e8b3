#include "app/capture/files/image_header.hpp"

namespace voxscope {
namespace {

constexpr auto kNowhere = std::string_view::npos;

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
       at += kChunkOverhead + big_endian(bytes, at, 4))
    header.complete = bytes.substr(at + 4, 4) == "IEND";
  return header;
}

/// Steps over segments by their length, since an EXIF thumbnail has a size and an end marker of its own.
ImageHeader jpeg_header(std::string_view bytes) {
  ImageHeader header{.complete = false};
  for (std::size_t at = 2; !header.complete && (at = bytes.find('\xFF', at)) != kNowhere;) {
    const long marker = byte_at(bytes, at + 1);
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    const bool starts_frame = marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
    if (starts_frame) {
      header.height = big_endian(bytes, at + 5, 2);
      header.width = big_endian(bytes, at + 7, 2);
    }
    header.complete = marker == 0xD9;
    at += has_length ? 2 + big_endian(bytes, at + 2, 2) : 1;
  }
  return header;
}

ImageHeader webp_header(std::string_view bytes) {
  constexpr long kSideMask = 0x3FFF;
  const bool complete = little_endian(bytes, 4, 4) + 8 <= static_cast<long>(bytes.size());
  const long packed = little_endian(bytes, 21, 4);
  switch (byte_at(bytes, 15)) {
    case 'X': return {little_endian(bytes, 24, 3) + 1, little_endian(bytes, 27, 3) + 1, false, complete};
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
