#include "app/formats/tiff.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "app/formats/input_file.hpp"
#include "app/formats/tiff_file.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxscope {
namespace {

/// A number in the description that ImageJ gives the first page, such as "spacing=0.5".
std::optional<float> imagej_number(const TiffFile& file, std::string_view key) {
  const std::string_view description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (!description.starts_with("ImageJ=")) return std::nullopt;
  for (const std::string_view line : words_of(description))
    if (line.starts_with(key)) return number_in<float>(line.substr(key.size()));
  return std::nullopt;
}

/// The longest of the sequences that OME's description of the first page lists, or nothing without one.
std::optional<int> longest_ome_sequence(const TiffFile& file) {
  const std::string_view description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  std::optional<int> longest;
  for (const std::string_view attribute : {" SizeC=\"", " SizeZ=\"", " SizeT=\""}) {
    const std::size_t at = description.find(attribute);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = description.substr(at + attribute.size());
    longest = std::max(longest, number_in<int>(rest.substr(0, rest.find('"'))));
  }
  return longest;
}

/// Without a distance between slices, a resolution says nothing about a voxel's shape.
Vec3f spacing_of(const TiffFile& file) {
  const Vec3f spacing{1 / file.tag<float>(TIFFTAG_XRESOLUTION, 1),
                      1 / file.tag<float>(TIFFTAG_YRESOLUTION, 1),
                      std::abs(imagej_number(file, "spacing=").value_or(0))};
  const bool known = std::isnormal(spacing.x) && std::isnormal(spacing.y) && std::isnormal(spacing.z);
  return known ? spacing : Vec3f{1, 1, 1};
}

PixelFormat format_of(const TiffLayout& layout) {
  if (layout.type == VoxelType::U8) return layout.channels == 3 ? PixelFormat::Bgr8 : PixelFormat::Grey8;
  if (layout.type == VoxelType::U16) return layout.channels == 3 ? PixelFormat::Bgr16 : PixelFormat::Grey16;
  return PixelFormat::Float32;
}

/// The value of a grey pixel, or the luma of a colour one.
template <class T>
T grey_at(const T* samples, int channels, std::size_t pixel) {
  if (channels == 1) return samples[pixel];
  const T* rgb = samples + pixel * 3;
  const long double luma = (299.0L * rgb[0] + 587.0L * rgb[1] + 114.0L * rgb[2]) / 1000;
  // Rounding must not carry white past the type's range.
  const long double top = std::numeric_limits<T>::max();
  return static_cast<T>(std::is_integral_v<T> ? lesser(std::round(luma), top) : luma);
}

template <class T>
void copy_row(const T* samples, const TiffLayout& layout, std::byte* row) {
  const int width = layout.size.width;
  if (format_of(layout) == PixelFormat::Float32) {
    for (int x = 0; x < width; ++x) {
      const auto value = static_cast<float>(grey_at(samples, layout.channels, x));
      std::memcpy(row + x * sizeof value, &value, sizeof value);
    }
  } else if (layout.channels == 3) {
    for (int i = 0; i < width * 3; ++i)
      std::memcpy(row + i * sizeof(T), samples + i + 2 - i % 3 * 2, sizeof(T));
  } else {
    std::memcpy(row, samples, width * sizeof(T));
  }
}

}  // namespace

struct TiffReader::State {
  explicit State(const std::filesystem::path& path)
      : file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path, "rm") {}

  void turn_to(int index) {
    if (TIFFCurrentDirOffset(file.handle()) != pages.at(index) &&
        TIFFSetSubDirectory(file.handle(), pages[index]) == 0)
      file.refuse(fmt::format("page {} is damaged", index + 1));
  }

  TiffFile file;
  std::vector<u64> pages;  ///< Their offsets, since finding a page by number walks all before it.
};

TiffReader::TiffReader(const std::filesystem::path& file) {
  check_input(file);
  state_ = std::make_unique<State>(file);
  const TiffFile& tiff = state_->file;
  TIFF* handle = tiff.handle();
  if (handle == nullptr) tiff.refuse("it is not a TIFF, or is truncated");
  const float announced = imagej_number(tiff, "images=").value_or(0);
  for (;;) {
    const bool is_thumbnail = (tiff.tag<u32>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!is_thumbnail) state_->pages.push_back(TIFFCurrentDirOffset(handle));
    if (TIFFLastDirectory(handle) != 0) break;
    if (TIFFReadDirectory(handle) == 0)
      tiff.refuse(fmt::format("it is truncated or damaged after page {}", page_count()));
  }
  if (state_->pages.empty()) state_->pages.push_back(TIFFCurrentDirOffset(handle));
  if (announced > static_cast<float>(page_count())) {
    throw Error(
        fmt::format("{}: it lists {} of its {} pages, as ImageJ does past 4 GiB; save it as NRRD or BigTIFF",
                    tiff.name(), page_count(), announced));
  }
}

TiffReader::~TiffReader() = default;

int TiffReader::page_count() const { return static_cast<int>(state_->pages.size()); }

bool TiffReader::is_interleaved() {
  state_->turn_to(0);
  const auto has_many = [&](std::string_view key) {
    return imagej_number(state_->file, key).value_or(1) > 1;
  };
  // OME counts over a whole set of files, each of which may well hold a single sequence.
  return has_many("channels=") || (has_many("slices=") && has_many("frames=")) ||
         page_count() > longest_ome_sequence(state_->file).value_or(page_count());
}

TiffReader::Page TiffReader::page(int index) {
  state_->turn_to(index);
  const TiffLayout layout = tiff_layout(state_->file);
  return {layout.size, format_of(layout)};
}

void TiffReader::read_page(int index, std::byte* pixels, std::size_t pitch) {
  state_->turn_to(index);
  const TiffLayout layout = tiff_layout(state_->file);
  const std::vector<std::byte> samples = decode_tiff_page(state_->file);
  with_voxel_type(layout.type, [&](auto zero) {
    const auto* from = reinterpret_cast<const decltype(zero)*>(samples.data());
    for (int y = 0; y < layout.size.height; ++y, from += layout.size.width * layout.channels)
      copy_row(from, layout, pixels + y * pitch);
  });
}

Volume TiffReader::read_stack() {
  const TiffFile& file = state_->file;
  state_->turn_to(0);
  const TiffLayout layout = tiff_layout(file);
  check_volume_size(layout.size.width, layout.size.height, page_count(), layout.type, file.name());
  if (imagej_number(file, "channels=").value_or(1) > 1)
    throw Error(
        fmt::format("{}: its pages alternate between channels; split them and open one", file.name()));
  Volume volume{.size = {layout.size.width, layout.size.height, page_count()},
                .type = layout.type,
                .spacing = spacing_of(file),
                .is_picture_stack = true};
  for (int index = 1; index < page_count(); ++index) {
    state_->turn_to(index);
    if (tiff_layout(file) != layout) {
      throw Error(fmt::format("{}: page {} differs from the first in size or type; stack pages of one kind",
                              file.name(), index + 1));
    }
  }
  for (int index = 0; index < page_count(); ++index) {
    state_->turn_to(index);
    std::vector<std::byte> samples = decode_tiff_page(file);
    if (layout.channels == 3) {
      with_voxel_type(layout.type, [&](auto zero) {
        auto* values = reinterpret_cast<decltype(zero)*>(samples.data());
        for (std::size_t pixel = 0; pixel < layout.size.area(); ++pixel)
          values[pixel] = grey_at(values, 3, pixel);
      });
      samples.resize(samples.size() / 3);
    }
    volume.data.reserve(samples.size() * page_count());
    volume.data.insert(volume.data.end(), samples.begin(), samples.end());
  }
  return volume;
}

}  // namespace voxscope
