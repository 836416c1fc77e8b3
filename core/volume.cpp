#include "core/volume.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"

namespace voxscope {

std::size_t bytes_per_voxel(VoxelType type) {
  return with_voxel_type(type, [](auto zero) { return sizeof zero; });
}

std::string_view name_of(VoxelType type) {
  constexpr std::array<std::string_view, 10> kNames{"u8",  "i8",  "u16", "i16", "u32",
                                                    "i32", "u64", "i64", "f32", "f64"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::optional<Vec3<double>> Volume::position_of(Vec3i voxel) const {
  if (!space) return unit.empty() ? std::nullopt : std::optional(voxel.as<double>() * spacing.as<double>());
  const auto& [x, y, z] = space->directions;
  return space->origin.value_or(Vec3<double>{}) + x * voxel.x + y * voxel.y + z * voxel.z;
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
