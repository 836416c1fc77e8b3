#include "core/results/objects.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace voxscope {
namespace {

double value_of(u64 rank) {
  return std::bit_cast<double>((rank >> 63) != 0 ? rank & ~(u64{1} << 63) : ~rank);
}

/// NaN if any value is. The sums pass over those, but for the total.
Range<double> extremes(const ObjectRow& row) {
  const Range<double> found{value_of(~row.sums.not_least), value_of(row.sums.greatest)};
  const bool has_nan = std::isnan(row.sums.total) && found != Range<double>{-HUGE_VAL, HUGE_VAL};
  return has_nan ? Range<double>{NAN, NAN} : found;
}

Vec3i sides(const ObjectRow& row) { return row.sums.box().high - row.sums.box().low + thrice(1); }

Vec3<double> centre(const ObjectRow& row) { return row.volume.real_position(row.sums.centroid()); }

double real_volume(const ObjectRow& row) {
  return static_cast<double>(row.sums.voxels) * row.volume.voxel_volume();
}

Ellipse ellipse(const ObjectRow& row) {
  const ObjectSums& sums = row.sums;
  return ellipse_of({sums.x, sums.y, sums.xx, sums.xy, sums.yy, 0, 0, 0, {}, static_cast<u32>(sums.voxels)});
}

}  // namespace

// clang-format off
#define NUMBER(expression) [](const ObjectRow& row) { return static_cast<double>(expression); }

std::vector<const ObjectColumn*> object_columns(bool is_solid, bool has_values, bool has_spacing) {
  using enum ObjectColumn::Group;
  // Scripts rely on the order, so a new column goes at the end.
  static constexpr auto kColumns = std::to_array<ObjectColumn>({
    {Always, "id", true, NUMBER(row.id), "Object", "Its label."},
    {Solid, "voxels", true, NUMBER(row.sums.voxels), "Voxels"},
    {Flat, "area", true, NUMBER(row.sums.voxels)},
    {Always, "x", false, NUMBER(row.sums.centroid().x), "x", "The centroid, in voxels."},
    {Always, "y", false, NUMBER(row.sums.centroid().y), "y", "The centroid, in voxels."},
    {Solid, "z", false, NUMBER(row.sums.centroid().z), "z", "The centroid, in voxels."},
    {Always, "left", true, NUMBER(row.sums.box().low.x)},
    {Always, "top", true, NUMBER(row.sums.box().low.y)},
    {Solid, "front", true, NUMBER(row.sums.box().low.z)},
    {Always, "width", true, NUMBER(sides(row).x), "Width", "Of the bounding box, in voxels."},
    {Always, "height", true, NUMBER(sides(row).y), "Height", "Of the bounding box, in voxels."},
    {Solid, "depth", true, NUMBER(sides(row).z), "Depth", "Of the bounding box, in voxels."},
    {Flat, "major", false, NUMBER(ellipse(row).major)},
    {Flat, "minor", false, NUMBER(ellipse(row).minor)},
    {Flat, "angle", false, NUMBER(ellipse(row).angle)},
    {Intensity, "mean_intensity", false, NUMBER(row.sums.total / static_cast<double>(row.sums.voxels)), "Mean", "Of the stored values."},
    {Intensity, "min_intensity", false, NUMBER(extremes(row).low)},
    {Intensity, "max_intensity", false, NUMBER(extremes(row).high), "Greatest", "Of the stored values."},
    {Intensity, "total_intensity", false, NUMBER(row.sums.total)},
    {Real, "real_x", false, NUMBER(centre(row).x)},
    {Real, "real_y", false, NUMBER(centre(row).y)},
    {Real, "real_z", false, NUMBER(centre(row).z)},
    {Real, "real_volume", false, real_volume, "Volume", "In the cube of the voxel size's unit."},
    {Real, "real_diameter", false, NUMBER(std::cbrt(6 * real_volume(row) / std::numbers::pi)), "Diameter", "Of the ball with the same volume."},
  });
  const std::array applies{true, is_solid, !is_solid, has_values, is_solid && has_spacing};
  std::vector<const ObjectColumn*> columns;
  for (const ObjectColumn& column : kColumns)
    if (applies.at(static_cast<std::size_t>(column.group))) columns.push_back(&column);
  return columns;
}
// clang-format on

}  // namespace voxscope
