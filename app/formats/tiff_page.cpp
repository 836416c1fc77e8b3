#include "app/formats/tiff_page.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

namespace voxscope {
namespace {

constexpr std::string_view kDamaged = "a page is truncated or damaged";
constexpr std::string_view kPlainKinds = "save it as 8, 16 or 32-bit grey or RGB";

int orientation(const TiffFile& file) { return file.tag<u16>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT); }
int compression(const TiffFile& file) { return file.tag<u16>(TIFFTAG_COMPRESSION, COMPRESSION_NONE); }
u64 length_of(const TiffFile& file) { return TIFFGetSizeProc(file.handle())(TIFFClientdata(file.handle())); }

std::string compression_name(int number) {
  if (const TIFFCodec* known = TIFFFindCODEC(number); known != nullptr) return known->name;
  if (number == 33003 || number == 33005 || number == 34712) return "JPEG 2000";
  if (number == 50002 || number == 52546) return "JPEG XL";
  if (number == 22610 || number == 34934) return "JPEG XR";
  return number == 34933 ? "PNG" : fmt::format("number {}", number);
}

/// The smallest type that holds such samples.
std::optional<VoxelType> type_for(int format, int bits) {
  using enum VoxelType;
  if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32)) return F32;
  if (format == SAMPLEFORMAT_IEEEFP) return bits == 64 ? std::optional(F64) : std::nullopt;
  if (format > SAMPLEFORMAT_VOID || bits < 1 || (bits > 32 && bits != 64)) return std::nullopt;
  const std::array types =
      format == SAMPLEFORMAT_INT ? std::array{I8, I16, I32, I64} : std::array{U8, U16, U32, U64};
  return types.at(std::bit_width(static_cast<unsigned>(bits - 1) / 8));
}

float from_half(u32 half) {
  const int exponent = static_cast<int>(half >> 10 & 31);
  const auto fraction = static_cast<float>(half & 1023);
  float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (half & 0x8000) != 0 ? -size : size;
}

/// Sample `index` of a row that is a stream of bits, the highest first, or else `is_native` whole bytes.
u32 packed_sample(const std::byte* row, i64 index, int bits, bool is_native) {
  const i64 start = index * bits, end = start + bits;
  u64 value = 0;
  if (is_native) {
    std::memcpy(&value, row + start / 8, bits / 8);
    return static_cast<u32>(value);
  }
  for (i64 at = start / 8; at < (end + 7) / 8; ++at) value = value << 8 | std::to_integer<u64>(row[at]);
  return static_cast<u32>(value >> (-end & 7) & ((u64{1} << bits) - 1));
}

template <class T>
T widened(u32 sample, int bits) {
  if constexpr (std::is_floating_point_v<T>) return from_half(sample);
  const bool is_negative = std::is_signed_v<T> && sample >> (bits - 1) != 0;
  return static_cast<T>(is_negative ? sample - (i64{1} << bits) : sample);
}

template <class T>
std::span<T> as(std::vector<std::byte>& bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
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

std::vector<std::byte> upright(std::vector<std::byte> stored, int turn, const PlaneLayout& layout) {
  if (turn == ORIENTATION_TOPLEFT) return stored;
  const i64 pixel = layout.samples * static_cast<i64>(bytes_per_voxel(layout.type));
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

TiffPage::TiffPage(const TiffFile& file, TiffValues values)
    : file_(file),
      values_(values),
      photometric_(file.tag<u16>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
      stored_samples_(file.tag<u16>(TIFFTAG_SAMPLESPERPIXEL, 1)),
      bits_(file.tag<u16>(TIFFTAG_BITSPERSAMPLE, 1)),
      is_planar_(file.tag<u16>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE) {
  const i64 width = file.tag<u32>(TIFFTAG_IMAGEWIDTH);
  const i64 height = file.tag<u32>(TIFFTAG_IMAGELENGTH);
  check_frame_size(width, height, file.name());
  size_ = {static_cast<int>(width), static_cast<int>(height)};
  if (TIFFIsCODECConfigured(compression(file)) == 0) {
    refuse_kind(fmt::format("libtiff lacks its compression, {}", compression_name(compression(file))),
                "save it with LZW or Deflate, for example with Fiji or tifffile");
  }
  if (file.tag<u32>(TIFFTAG_IMAGEDEPTH, 1) > 1)
    refuse_kind("its pages are themselves volumes",
                "save it with one page per slice, for example with tifffile");
  choose_coding();
  TIFF* handle = file.handle();
  blocks_ = TIFFIsTiled(handle) != 0
                ? Blocks{true, file.tag<u32>(TIFFTAG_TILEWIDTH), file.tag<u32>(TIFFTAG_TILELENGTH),
                         TIFFTileSize(handle)}
                : Blocks{false, width, lesser<i64>(file.tag<u32>(TIFFTAG_ROWSPERSTRIP, height), height),
                         TIFFStripSize(handle)};
  check_blocks();
}

void TiffPage::refuse_kind(std::string_view what, std::string_view remedy) const {
  throw Error(fmt::format("{}: this kind of TIFF cannot be read: {}; {}", file_.name(), what, remedy));
}

void TiffPage::choose_coding() {
  const int format = file_.tag<u16>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const std::optional<VoxelType> type = type_for(format, bits_);
  if (!type) {
    const char* kind = format == SAMPLEFORMAT_IEEEFP ? "floats" : "integers";
    refuse_kind(fmt::format("its samples are {}-bit {}", bits_,
                            format > SAMPLEFORMAT_VOID ? "complex numbers" : kind),
                kPlainKinds);
  }
  type_ = *type;
  values_.have_offset = values_.have_offset && type_ == VoxelType::U16;
  const bool is_small = type_ == VoxelType::U8 || type_ == VoxelType::U16;
  if (photometric_ <= PHOTOMETRIC_RGB || (photometric_ == PHOTOMETRIC_PALETTE && values_.are_data)) {
    is_colour_ = photometric_ == PHOTOMETRIC_RGB && stored_samples_ >= 3;
  } else if (photometric_ == PHOTOMETRIC_PALETTE && is_small) {
    coding_ = Coding::Palette;
  } else if (photometric_ == PHOTOMETRIC_SEPARATED && stored_samples_ >= 4 && is_small && bits_ % 8 == 0) {
    coding_ = Coding::Cmyk;
  } else {
    coding_ = Coding::Libtiff;
    type_ = VoxelType::U8;
    std::array<char, 1024> reason{};
    TIFFRGBAImage image{};
    if (TIFFRGBAImageBegin(&image, file_.handle(), 1, reason.data()) == 0) {
      refuse_kind(fmt::format("it has {}-bit samples of photometric interpretation {}", bits_, photometric_),
                  kPlainKinds);
    }
    TIFFRGBAImageEnd(&image);
  }
}

u64 TiffPage::raw_bytes() const {
  const u64 planes = is_planar_ ? stored_samples_ : 1;
  return (static_cast<u64>(size_.width) * (stored_samples_ / planes) * bits_ + 7) / 8 * size_.height * planes;
}

// Refuses, before anything is allocated, blocks that the file cannot hold.
void TiffPage::check_blocks() const {
  constexpr u64 kMostBlockBytes = u64{1} << 32;
  TIFF* handle = file_.handle();
  if (blocks_.bytes <= 0 || blocks_.width <= 0 || blocks_.height <= 0) file_.refuse(kDamaged);
  if (static_cast<u64>(blocks_.bytes) > clamped<u64>(raw_bytes() * 8, 1 << 26, kMostBlockBytes))
    file_.refuse("like a decompression bomb, a tile or strip is far larger than its page");
  const u64 length = length_of(file_);
  const u32 count = blocks_.tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
  u64 stored = 0;
  bool is_sparse = false;
  for (u32 block = 0; block < count; ++block) {
    int is_unlisted = 0;
    const u64 bytes = TIFFGetStrileByteCountWithErr(handle, block, &is_unlisted);
    const u64 offset = TIFFGetStrileOffset(handle, block);
    // A tile that was never written is empty.
    const bool is_empty = bytes == 0 && offset == 0 && blocks_.tiled && is_unlisted == 0;
    if (!is_empty && (bytes == 0 || bytes > length || offset > length - bytes)) file_.refuse(kDamaged);
    is_sparse = is_sparse || is_empty;
    stored += bytes;
  }
  const bool is_raw = compression(file_) == COMPRESSION_NONE && coding_ != Coding::Libtiff && !is_sparse;
  if (is_raw && lesser(stored, length) < raw_bytes()) file_.refuse(kDamaged);
}

bool TiffPage::has_alpha() const {
  u16 count = 0;
  const u16* kinds = nullptr;
  return samples() == (is_colour_ ? 4 : 2) &&
         TIFFGetField(file_.handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count == 1 &&
         *kinds != EXTRASAMPLE_UNSPECIFIED;
}

bool TiffPage::starts_run_of(i64 pages) const {
  const u64 start = TIFFGetStrileOffset(file_.handle(), 0);
  return compression(file_) == COMPRESSION_NONE && coding_ != Coding::Libtiff && !blocks_.tiled &&
         TIFFCurrentDirOffset(file_.handle()) < start &&
         std::cmp_less_equal(pages, (length_of(file_) - start) / raw_bytes());
}

PlaneLayout TiffPage::layout(std::optional<int> sample) const {
  if (sample.value_or(0) >= samples()) file_.refuse("its pages do not all have the same channels");
  VoxelType type = coding_ == Coding::Palette ? VoxelType::U8 : type_;
  if (values_.have_offset && coding_ == Coding::Plain) type = VoxelType::I16;
  return {orientation(file_) >= ORIENTATION_LEFTTOP ? Size2{size_.height, size_.width} : size_, type,
          is_colour_ && !sample ? 3 : 1};
}

void TiffPage::read_block(u32 index, int later, i64 least, std::vector<std::byte>& block) const {
  TIFF* handle = file_.handle();
  i64 got = least;
  if (later > 0) {
    got = pread(TIFFFileno(handle), block.data(), least,
                static_cast<off_t>(TIFFGetStrileOffset(handle, index) + later * raw_bytes()));
    if (const int sample = bits_ / 8; TIFFIsByteSwapped(handle) != 0 && bits_ % 8 == 0)
      for (i64 at = 0; at < least; at += sample) std::reverse(block.data() + at, block.data() + at + sample);
  } else if (TIFFGetStrileByteCount(handle, index) == 0) {
    std::ranges::fill(block, std::byte{});
  } else {
    got = (blocks_.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle, index, block.data(),
                                                                       blocks_.bytes);
  }
  if (got < least) file_.refuse(kDamaged);
}

// Gives `count` samples per pixel from sample `first` on, unpacked but otherwise as stored.
std::vector<std::byte> TiffPage::read_samples(int first, int count, int later) const {
  TIFF* handle = file_.handle();
  const auto sample = static_cast<i64>(bytes_per_voxel(type_));
  const i64 pixel = sample * count;
  // Each block has `step` samples per pixel, of which `taken` are wanted after `skipped`.
  const i64 step = is_planar_ ? 1 : stored_samples_, taken = is_planar_ ? 1 : count,
            skipped = is_planar_ ? 0 : first;
  const i64 row_bytes = (blocks_.width * step * bits_ + 7) / 8;
  if (row_bytes > blocks_.bytes / blocks_.height) file_.refuse(kDamaged);
  // libtiff puts whole bytes in this machine's order. tifffile packs 24 bits as it does 12.
  const bool is_native =
      bits_ % 8 == 0 && !(bits_ == 24 && values_.is_array && TIFFIsByteSwapped(handle) == 0);
  const auto copy_row = [&](std::byte* to, const std::byte* row, i64 pixels) {
    if (bits_ == 8 * sample)
      return copy_spaced(to, pixel, row + skipped * sample, step * sample, taken * sample, pixels);
    with_voxel_type(type_, [&]<class T>(T) {
      for (i64 x = 0; x < pixels; ++x)
        for (i64 i = 0; i < taken; ++i)
          reinterpret_cast<T*>(to)[x * count + i] =
              widened<T>(packed_sample(row, x * step + skipped + i, bits_, is_native), bits_);
    });
  };
  std::vector<std::byte> block(blocks_.bytes);
  std::vector<std::byte> samples(size_.area() * pixel);
  for (int plane = 0; plane < count / taken; ++plane) {
    const int stored = is_planar_ ? first + plane : 0;
    for (i64 top = 0; top < size_.height; top += blocks_.height) {
      for (i64 left = 0; left < size_.width; left += blocks_.width) {
        const i64 rows = lesser(blocks_.height, size_.height - top);
        read_block(blocks_.tiled ? TIFFComputeTile(handle, left, top, 0, stored)
                                 : TIFFComputeStrip(handle, top, stored),
                   later, rows * row_bytes, block);
        for (i64 row = 0; row < rows; ++row) {
          copy_row(&samples[((top + row) * size_.width + left) * pixel + plane * sample],
                   &block[row * row_bytes], lesser(blocks_.width, size_.width - left));
        }
      }
    }
  }
  return samples;
}

void TiffPage::restore_values(std::vector<std::byte>& samples) const {
  const bool inverts =
      photometric_ == PHOTOMETRIC_MINISWHITE && !values_.are_data && !(bits_ == 1 && values_.is_array);
  // Few bits are shades from black to white; more are counts.
  const bool stretches = bits_ == 1 || ((bits_ == 2 || bits_ == 4) && !values_.are_data);
  if (!inverts && !stretches && !values_.have_offset) return;
  with_voxel_type(type_, [&]<class T>(T) {
    if constexpr (std::is_unsigned_v<T>) {
      const auto top = static_cast<T>(~u64{} >> (64 - bits_));
      const auto flipped = static_cast<T>((inverts ? top : 0) ^ (values_.have_offset ? 0x8000 : 0));
      const auto gain = static_cast<T>(stretches ? 255 / top : 1);
      for (T& value : as<T>(samples)) value = (value ^ flipped) * gain;
    }
  });
}

// Red, green and blue of a page that stores them some other way.
std::vector<std::byte> TiffPage::read_colours(int later) const {
  std::vector<std::byte> colours(layout({}).bytes());
  if (coding_ == Coding::Libtiff) {
    TIFF* handle = file_.handle();
    std::vector<u32> rgba(size_.area());
    // libtiff 4.5 refuses a raw tile unless its buffer has just that size, and rounds up those of its own.
    std::vector<std::byte> tile(blocks_.tiled && compression(file_) == COMPRESSION_NONE ? blocks_.bytes : 0);
    if (!tile.empty()) TIFFReadBufferSetup(handle, tile.data(), blocks_.bytes);
    // Asking for the page's own orientation leaves the rows as they are stored.
    const int result =
        TIFFReadRGBAImageOriented(handle, size_.width, size_.height, rgba.data(), orientation(file_), 1);
    if (!tile.empty()) TIFFReadBufferSetup(handle, nullptr, 1);
    if (result == 0) file_.refuse(kDamaged);
    copy_spaced(colours.data(), 3, reinterpret_cast<const std::byte*>(rgba.data()), sizeof(u32), 3,
                std::ssize(rgba));
    return colours;
  }
  std::vector<std::byte> stored = read_samples(0, coding_ == Coding::Cmyk ? 4 : 1, later);
  const auto from_inks = [&]<class T>(std::span<T> inks) {
    constexpr u32 kTop = std::numeric_limits<T>::max();
    for (std::size_t i = 0; i < size_.area() * 3; ++i)
      as<T>(colours)[i] =
          static_cast<T>((kTop - inks[i / 3 * 4 + i % 3]) * (kTop - inks[i / 3 * 4 + 3]) / kTop);
  };
  const auto from_palette = [&]<class T>(std::span<T> indices) {
    std::array<const u16*, 3> tables{};
    if (TIFFGetField(file_.handle(), TIFFTAG_COLORMAP, tables.data(), &tables[1], &tables[2]) == 0)
      file_.refuse(kDamaged);
    // Some programs write 8-bit entries.
    const bool is_wide = std::ranges::any_of(
        tables, [&](const u16* table) { return *std::max_element(table, table + (1 << bits_)) > 255; });
    for (std::size_t i = 0; i < colours.size(); ++i)
      colours[i] = static_cast<std::byte>(tables.at(i % 3)[indices[i / 3]] >> (is_wide ? 8 : 0));
  };
  const auto convert = [&](auto samples) {
    coding_ == Coding::Cmyk ? from_inks(samples) : from_palette(samples);
  };
  type_ == VoxelType::U8 ? convert(as<u8>(stored)) : convert(as<u16>(stored));
  return colours;
}

std::vector<std::byte> TiffPage::decode(std::optional<int> sample, int later) const {
  const PlaneLayout plane = layout(sample);
  std::vector<std::byte> samples;
  if (coding_ == Coding::Plain) {
    samples = read_samples(sample.value_or(0), plane.samples, later);
    restore_values(samples);
  } else if (std::vector<std::byte> colours = read_colours(later); sample) {
    const auto bytes = static_cast<i64>(bytes_per_voxel(plane.type));
    samples.resize(plane.bytes());
    copy_spaced(samples.data(), bytes, &colours[*sample * bytes], 3 * bytes, bytes,
                static_cast<i64>(size_.area()));
  } else {
    samples = std::move(colours);
  }
  return upright(std::move(samples), orientation(file_), plane);
}

}  // namespace voxscope
