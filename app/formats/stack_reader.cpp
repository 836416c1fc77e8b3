#include "app/formats/stack_reader.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "app/formats/file_format.hpp"
#include "app/formats/fits.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/tiff.hpp"

namespace voxscope {
namespace {

template <class T>
T luma_of(const T* rgb) {
  const long double luma = (299.0L * rgb[0] + 587.0L * rgb[1] + 114.0L * rgb[2]) / 1000;
  // Rounding must not carry white past the type's range.
  const long double top = std::numeric_limits<T>::max();
  return static_cast<T>(std::is_integral_v<T> ? lesser(std::round(luma), top) : luma);
}

template <class T>
void copy_row(const T* samples, const PlaneLayout& layout, std::byte* row) {
  using Shown = std::conditional_t<std::is_same_v<T, u8> || std::is_same_v<T, u16>, T, float>;
  const int width = layout.size.width;
  if (layout.samples == 1 && std::is_same_v<T, Shown>) {
    std::memcpy(row, samples, width * sizeof(T));
    return;
  }
  for (int i = 0; i < width * layout.samples; ++i) {
    // Frames have blue first.
    const auto value = static_cast<Shown>(samples[layout.samples == 3 ? i + 2 - i % 3 * 2 : i]);
    std::memcpy(row + i * sizeof value, &value, sizeof value);
  }
}

}  // namespace

void StackReader::read_frame(int index, std::byte* pixels, std::size_t pitch) {
  const PlaneLayout plane = layout(index);
  const std::vector<std::byte> samples = decode(index);
  with_voxel_type(plane.type, [&](auto zero) {
    const auto* from = reinterpret_cast<const decltype(zero)*>(samples.data());
    for (int y = 0; y < plane.size.height; ++y, from += plane.size.width * plane.samples)
      copy_row(from, plane, pixels + y * pitch);
  });
}

Volume StackReader::read_volume(std::size_t time_point) {
  const TimePoint part =
      facts_.time_points.empty() ? TimePoint{0, count()} : facts_.time_points.at(time_point);
  const int end = part.first + part.count;
  const PlaneLayout plane = layout(part.first);
  check_volume_size(plane.size.width, plane.size.height, part.count, plane.type, name_);
  for (int index = part.first + 1; index < end; ++index) {
    if (layout(index) != plane) {
      throw Error(fmt::format("{}: page {} differs from the first in size or type; stack pages of one kind",
                              name_, index + 1));
    }
  }
  Volume volume{.size = {plane.size.width, plane.size.height, part.count},
                .type = plane.type,
                .spacing = facts_.spacing.value_or(Vec3f{1, 1, 1}),
                .is_picture_stack = true,
                .unit = facts_.unit,
                .interval_s = facts_.interval_s,
                .channels = facts_.channels};
  for (int index = part.first; index < end; ++index) {
    std::vector<std::byte> samples = decode(index);
    if (plane.samples == 3) {
      with_voxel_type(plane.type, [&](auto zero) {
        auto* values = reinterpret_cast<decltype(zero)*>(samples.data());
        for (std::size_t pixel = 0; pixel < plane.size.area(); ++pixel)
          values[pixel] = luma_of(values + 3 * pixel);
      });
      samples.resize(samples.size() / 3);
    }
    volume.data.reserve(samples.size() * part.count);
    volume.data.insert(volume.data.end(), samples.begin(), samples.end());
  }
  return volume;
}

std::unique_ptr<StackReader> open_stack(const std::filesystem::path& file, const StackChoice& choice) {
  check_input(file);
  return format_of(file).kind == FileKind::Fits ? open_fits(file, choice) : open_tiff(file, choice);
}

void check_channel(std::optional<int> channel, int channels, std::string_view source) {
  if (channel.value_or(1) <= channels) return;
  throw Error(
      fmt::format("{}: it has no channel {}; {}", source, *channel,
                  channels == 1 ? "leave out --channel" : fmt::format("give --channel 1 to {}", channels)));
}

}  // namespace voxscope
