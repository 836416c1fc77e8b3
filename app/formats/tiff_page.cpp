#include <fmt/core.h>

#include <array>
#include <cstring>
#include <optional>

#include "app/formats/tiff_file.hpp"
#include "core/error.hpp"
#include "core/frame.hpp"

namespace voxscope {
namespace {

constexpr std::string_view kDamaged = "a page is truncated or damaged";

int photometric(const TiffFile& file) { return file.tag<u16>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK); }
int samples_per_pixel(const TiffFile& file) { return file.tag<u16>(TIFFTAG_SAMPLESPERPIXEL, 1); }
int orientation(const TiffFile& file) { return file.tag<u16>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT); }
bool is_grey(const TiffFile& file) { return photometric(file) <= PHOTOMETRIC_MINISBLACK; }

Size2 stored_size(const TiffFile& file) {
  const i64 width = file.tag<u32>(TIFFTAG_IMAGEWIDTH);
  const i64 height = file.tag<u32>(TIFFTAG_IMAGELENGTH);
  check_frame_size(width, height, file.name());
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// The type of samples that can be taken as they are. libtiff turns the rest into 8-bit colour.
std::optional<VoxelType> plain_type(const TiffFile& file) {
  if (!is_grey(file) && (photometric(file) != PHOTOMETRIC_RGB || samples_per_pixel(file) < 3))
    return std::nullopt;
  const int format = file.tag<u16>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  char letter = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID ? 'u' : '?';
  if (format == SAMPLEFORMAT_INT) letter = 'i';
  if (format == SAMPLEFORMAT_IEEEFP) letter = 'f';
  const std::string name = letter + std::to_string(file.tag<u16>(TIFFTAG_BITSPERSAMPLE, 1));
  for (int type = 0; type <= static_cast<int>(VoxelType::F64); ++type)
    if (name_of(static_cast<VoxelType>(type)) == name) return static_cast<VoxelType>(type);
  return std::nullopt;
}

/// Strips are tiles as wide as the page.
struct Blocks {
  bool tiled;
  i64 width, height, bytes;
};

Blocks blocks_of(const TiffFile& file) {
  TIFF* handle = file.handle();
  if (TIFFIsTiled(handle) != 0)
    return {true, file.tag<u32>(TIFFTAG_TILEWIDTH), file.tag<u32>(TIFFTAG_TILELENGTH), TIFFTileSize(handle)};
  const Size2 size = stored_size(file);
  return {false, size.width, lesser<i64>(file.tag<u32>(TIFFTAG_ROWSPERSTRIP, size.height), size.height),
          TIFFStripSize(handle)};
}

/// Refuses, before anything is allocated, blocks that the file cannot hold.
void check_blocks(const TiffFile& file, const TiffLayout& layout) {
  TIFF* handle = file.handle();
  const Blocks blocks = blocks_of(file);
  if (blocks.bytes <= 0 || blocks.width <= 0 || blocks.height <= 0) file.refuse(kDamaged);
  if (static_cast<std::size_t>(blocks.bytes) > greater<std::size_t>(layout.bytes() * 8, 1 << 26))
    file.refuse("like a decompression bomb, a tile or strip is far larger than its page");
  const u64 file_size = TIFFGetSizeProc(handle)(TIFFClientdata(handle));
  const u32 count = blocks.tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
  u64 stored = 0;
  for (u32 block = 0; block < count; ++block) {
    const u64 bytes = TIFFGetStrileByteCount(handle, block);
    if (bytes == 0 || bytes > file_size || TIFFGetStrileOffset(handle, block) > file_size - bytes)
      file.refuse(kDamaged);
    stored += bytes;
  }
  const bool uncompressed = file.tag<u16>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  if (uncompressed && plain_type(file) && lesser(stored, file_size) < layout.bytes()) file.refuse(kDamaged);
}

/// Copies `count` pieces of `bytes` each, which lie at different steps on the two sides.
void copy_spaced(std::byte* to, std::ptrdiff_t to_step, const std::byte* from, std::ptrdiff_t from_step,
                 i64 bytes, i64 count) {
  if (to_step == bytes && from_step == bytes) {
    std::memcpy(to, from, bytes * count);
    return;
  }
  for (i64 i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, bytes);
}

std::vector<std::byte> decode_plain(const TiffFile& file, const TiffLayout& layout) {
  TIFF* handle = file.handle();
  const Size2 size = stored_size(file);
  const Blocks blocks = blocks_of(file);
  const bool planar = file.tag<u16>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
  const auto sample = static_cast<i64>(bytes_per_voxel(layout.type));
  const i64 pixel = sample * layout.channels;
  const i64 step = planar ? sample : sample * samples_per_pixel(file);
  std::vector<std::byte> block(blocks.bytes);
  std::vector<std::byte> samples(layout.bytes());
  for (int plane = 0; plane < (planar ? layout.channels : 1); ++plane) {
    for (i64 top = 0; top < size.height; top += blocks.height) {
      for (i64 left = 0; left < size.width; left += blocks.width) {
        const i64 rows = lesser(blocks.height, size.height - top);
        const i64 got = blocks.tiled ? TIFFReadTile(handle, block.data(), left, top, 0, plane)
                                     : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, top, plane),
                                                            block.data(), blocks.bytes);
        if (got < rows * blocks.width * step) file.refuse(kDamaged);
        for (i64 row = 0; row < rows; ++row) {
          copy_spaced(&samples[((top + row) * size.width + left) * pixel + plane * sample], pixel,
                      &block[row * blocks.width * step], step, planar ? sample : pixel,
                      lesser(blocks.width, size.width - left));
        }
      }
    }
  }
  const bool is_unsigned = name_of(layout.type).starts_with('u');
  if (photometric(file) == PHOTOMETRIC_MINISWHITE && is_unsigned)
    for (std::byte& byte : samples) byte = ~byte;
  return samples;
}

std::vector<std::byte> decode_converted(const TiffFile& file, const TiffLayout& layout) {
  const Size2 size = stored_size(file);
  std::vector<u32> rgba(size.area());
  // Asking for the page's own orientation leaves the rows as they are stored.
  if (TIFFReadRGBAImageOriented(file.handle(), size.width, size.height, rgba.data(), orientation(file), 1) ==
      0)
    file.refuse(kDamaged);
  std::vector<std::byte> samples(layout.bytes());
  copy_spaced(samples.data(), layout.channels, reinterpret_cast<const std::byte*>(rgba.data()), sizeof(u32),
              layout.channels, std::ssize(rgba));
  return samples;
}

std::vector<std::byte> upright(std::vector<std::byte> stored, const TiffFile& file,
                               const TiffLayout& layout) {
  const int turn = orientation(file);
  if (turn == ORIENTATION_TOPLEFT) return stored;
  const i64 pixel = layout.channels * static_cast<i64>(bytes_per_voxel(layout.type));
  const auto [width, height] = layout.size;
  const bool transposed = turn >= ORIENTATION_LEFTTOP;
  const bool from_right = turn % 4 >= 2;
  const bool from_bottom = turn % 4 == 3 || turn % 4 == 0;
  const i64 across = transposed ? height * pixel : pixel;
  const i64 down = transposed ? pixel : width * pixel;
  std::vector<std::byte> samples(stored.size());
  for (i64 y = 0; y < height; ++y) {
    const i64 first = (from_bottom ? height - 1 - y : y) * down + (from_right ? width - 1 : 0) * across;
    copy_spaced(&samples[y * width * pixel], pixel, &stored[first], from_right ? -across : across, pixel,
                width);
  }
  return samples;
}

}  // namespace

TiffLayout tiff_layout(const TiffFile& file) {
  TiffLayout layout{stored_size(file), plain_type(file).value_or(VoxelType::U8), is_grey(file) ? 1 : 3};
  if (orientation(file) >= ORIENTATION_LEFTTOP) std::swap(layout.size.width, layout.size.height);
  const bool is_integer = file.tag<u16>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) == SAMPLEFORMAT_UINT;
  std::array<char, 1024> reason{"its samples are of an unusual type"};
  if (!plain_type(file) && (!is_integer || TIFFRGBAImageOK(file.handle(), reason.data()) == 0)) {
    throw Error(
        fmt::format("{}: this kind of TIFF cannot be read: {}; save it as 8, 16 or 32-bit grey or RGB",
                    file.name(), reason.data()));
  }
  check_blocks(file, layout);
  return layout;
}

std::vector<std::byte> decode_tiff_page(const TiffFile& file) {
  const TiffLayout layout = tiff_layout(file);
  return upright(plain_type(file) ? decode_plain(file, layout) : decode_converted(file, layout), file,
                 layout);
}

}  // namespace voxscope
