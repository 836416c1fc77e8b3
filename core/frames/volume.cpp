#include "core/frames/volume.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {

std::size_t bytes_per_voxel(VoxelType type) {
  return with_voxel_type(type, [](auto zero) { return sizeof zero; });
}

std::string_view name_of(VoxelType type) {
  constexpr std::array<std::string_view, 10> kNames{"u8",  "i8",  "u16", "i16", "u32",
                                                    "i32", "u64", "i64", "f32", "f64"};
  return kNames.at(static_cast<std::size_t>(type));
}

VoxelType sample_type(PixelFormat format) {
  using enum VoxelType;
  return format == PixelFormat::Labels32 ? U32 : (is_float(format) ? F32 : (is_eight_bit(format) ? U8 : U16));
}

PixelFormat format_for(VoxelType type, bool has_colours) {
  if (type == VoxelType::U8) return has_colours ? PixelFormat::Bgr8 : PixelFormat::Grey8;
  if (type == VoxelType::U16) return has_colours ? PixelFormat::Bgr16 : PixelFormat::Grey16;
  return has_colours ? PixelFormat::BgrFloat32 : PixelFormat::Float32;
}

namespace {

Vec3<double> written(Vec3f sides) { return {as_written(sides.x), as_written(sides.y), as_written(sides.z)}; }

}  // namespace

std::optional<Vec3<double>> Volume::position_of(Vec3i voxel) const {
  return space || !unit.empty() ? std::optional(real_position(voxel.as<double>())) : std::nullopt;
}

Vec3<double> Volume::real_position(Vec3<double> at) const {
  if (!space) return at * written(spacing);
  const auto& [x, y, z] = space->directions;
  return space->origin.value_or(Vec3<double>{}) + x * at.x + y * at.y + z * at.z;
}

double Volume::voxel_volume() const {
  if (!space) return as_written(spacing.x) * as_written(spacing.y) * as_written(spacing.z);
  const auto& [x, y, z] = space->directions;
  return std::abs(dot(x, cross(y, z)));
}

double Volume::value_at(Vec3i voxel) const {
  return with_voxel_type(type, [&](auto value) {
    std::memcpy(&value, data.data() + size.index_of(voxel) * sizeof value, sizeof value);
    return static_cast<double>(value);
  });
}

Volume Volume::header(const std::optional<PixelSize>& given) const {
  Volume made{size, type, spacing, {}, {}, is_picture_stack, space, unit, interval_s, channels};
  if (!given) return made;
  // Without a third side, slices keep their distance. Where it has no unit, they keep their proportion.
  const double ratio = length_ratio(unit, given->unit).value_or(given->sides.x / spacing.x);
  Vec3<double> sides = given->sides;
  if (sides.z == 0) sides.z = as_written(spacing.z) * ratio;
  made.spacing = sides.as<float>();
  made.unit = given->unit;
  if (!made.space) return made;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3<double>& step = made.space->directions.at(axis);
    step = step * (sides[axis] / std::sqrt(dot(step, step)));
  }
  if (made.space->origin) made.space->origin = *made.space->origin * ratio;
  return made;
}

Volume Volume::with_sides(const std::optional<PixelSize>& given) && {
  Volume made = header(given);
  made.data = std::move(data);
  made.palette = std::move(palette);
  return made;
}

void check_volume_size(i64 x, i64 y, i64 z, VoxelType type, std::string_view source) {
  if (x <= 0 || y <= 0 || z <= 0)
    throw Error(fmt::format("{}: a volume of {}x{}x{} has no voxels", source, x, y, z));
  const bool sides_fit = x <= kMaxVolumeSide && y <= kMaxVolumeSide && z <= kMaxVolumeSide;
  if (!sides_fit || static_cast<std::size_t>(x * y * z) >
                        lesser(kMaxVolumeVoxels, kMaxVolumeBytes / bytes_per_voxel(type))) {
    throw Error(
        fmt::format("{}: a volume of {}x{}x{} is past the limit of {} a side, {} voxels and {} GiB; crop or "
                    "downsample it",
                    source, x, y, z, kMaxVolumeSide, kMaxVolumeVoxels, kMaxVolumeBytes >> 30));
  }
}

}  // namespace voxscope
