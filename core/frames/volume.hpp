#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.hpp"
#include "core/frames/frame.hpp"

namespace voxscope {

constexpr int kMaxVolumeSide = 16384;
constexpr std::size_t kMaxVolumeVoxels = std::size_t{1} << 31;
constexpr std::size_t kMaxVolumeBytes = std::size_t{1} << 33;

enum class VoxelType { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64 };

/// Calls `action` with a zero of the C++ type that `type` stands for.
template <class Action>
VOXSCOPE_HD auto with_voxel_type(VoxelType type, const Action& action) {
  switch (type) {
    case VoxelType::U8: return action(u8{});
    case VoxelType::I8: return action(std::int8_t{});
    case VoxelType::U16: return action(u16{});
    case VoxelType::I16: return action(std::int16_t{});
    case VoxelType::U32: return action(u32{});
    case VoxelType::I32: return action(std::int32_t{});
    case VoxelType::U64: return action(u64{});
    case VoxelType::I64: return action(i64{});
    case VoxelType::F32: return action(float{});
    default: return action(double{});
  }
}

std::size_t bytes_per_voxel(VoxelType type);
/// "u8", "i16", "f32", ...
std::string_view name_of(VoxelType type);
/// That of one channel.
VoxelType sample_type(PixelFormat format);
/// The format that takes such samples. All but U8 and U16 become floats.
PixelFormat format_for(VoxelType type, bool has_colours);

/// Where a scan lies in the space that it was taken in.
struct VolumeSpace {
  std::string name;  ///< As NRRD spells it, such as "left-posterior-superior". Empty: it has none.
  std::array<Vec3<double>, 3> directions;  ///< The step from one voxel to the next along each stored axis.
  std::optional<Vec3<double>> origin;      ///< The centre of the first voxel.
  bool operator==(const VolumeSpace&) const = default;
};

/// Voxels in host memory: x runs fastest, then y, then z, with no padding.
struct Volume {
  Size3 size;
  VoxelType type = VoxelType::U8;
  Vec3f spacing{1, 1, 1};
  std::vector<std::byte> data;
  /// 256 colours for a voxel model, whose U8 values index it and whose 0 is empty. Else empty.
  std::vector<Rgba> palette;
  /// Slices are pictures, row 0 at the top and slice 0 in front. Otherwise z is up.
  bool is_picture_stack = false;
  std::optional<VolumeSpace> space;  ///< Its directions have the lengths in `spacing`.
  std::string unit;                  ///< Of `spacing` and `space`, such as "um". Empty: unknown.
  double interval_s = 0;             ///< Seconds between slices that are times. 0: unknown.
  int channels = 1;                  ///< In the file. The data is one of them.

  /// The centre of a voxel in real units. Nothing if the volume has neither a space nor a unit.
  std::optional<Vec3<double>> position_of(Vec3i voxel) const;
  /// Likewise for any point, and by the spacing alone if that is all there is.
  Vec3<double> real_position(Vec3<double> at) const;
  /// In the cube of the unit.
  double voxel_volume() const;
  double value_at(Vec3i voxel) const;
  /// All but the data and the palette, with the sides that the user gives in place of the file's.
  Volume header(const std::optional<PixelSize>& given = {}) const;
  /// Likewise, but whole.
  Volume with_sides(const std::optional<PixelSize>& given) &&;
};

/// The solid voxels of a scene with their colours, z up.
struct VoxelModel {
  struct Voxel {
    u16 x, y, z;
    Rgba colour;
  };
  Size3 size;
  std::vector<Voxel> voxels;
};

/// A coloured surface. Without triangles it is a point cloud.
struct Mesh {
  struct Vertex {
    Vec3<double> position;
    Rgba colour;
  };
  std::vector<Vertex> vertices;
  std::vector<std::array<u32, 3>> triangles;  ///< Anticlockwise from outside.
  double voxel_m = 0;                         ///< Of the field that it comes from, if any.
  bool is_metric = true;
};

/// Throws an Error that names `source` if a volume of this size is empty or past the limits.
void check_volume_size(i64 x, i64 y, i64 z, VoxelType type, std::string_view source);

}  // namespace voxscope
