#include "gpu/scenes/volume/orientation.hpp"

#include <array>
#include <cmath>

namespace voxscope {
namespace {

/// What turns the space's coordinates into left, posterior and superior, or another right-handed three.
Vec3f signs_of(std::string_view space) {
  if (space == "right-anterior-superior") return {-1, -1, 1};
  if (space == "left-anterior-superior") return {1, -1, 1};
  return {space == "3D-left-handed" ? -1.0F : 1.0F, 1, 1};
}

/// The thinnest side becomes 1, since units of metres or nanometres would strain the floats. One so thin that
/// a ray's place in voxels would be lost in rounding is thickened, and still looks flat.
Vec3f proportions_of(Size3 size, Vec3f spacing) {
  constexpr double kMostSidesInTheLongest = 1 << 18;
  const Vec3<double> extent = size.vec().as<double>() * spacing.as<double>();
  const double least = greater(extent.x, greater(extent.y, extent.z)) / kMostSidesInTheLongest;
  const Vec3<double> sides{greater<double>(spacing.x, least), greater<double>(spacing.y, least),
                           greater<double>(spacing.z, least)};
  return (sides * (1 / lesser(sides.x, lesser(sides.y, sides.z)))).as<float>();
}

/// `frame`, mirrored and turned so that its stored axes run as `space` says. A patient faces the viewer.
SceneFrame oriented(SceneFrame frame, const VolumeSpace& space) {
  std::array<Vec3f, 3> axes;
  std::array<float, 3> mirrors{};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3<double> step = space.directions.at(axis);
    Vec3f unit = (step * (1 / std::sqrt(dot(step, step)))).as<float>() * signs_of(space.name);
    // A sheared scan is drawn as a box.
    for (int earlier = 0; earlier < axis; ++earlier)
      unit = unit - axes.at(earlier) * dot(unit, axes.at(earlier));
    mirrors.at(axis) = unit[axis] < 0 ? -1 : 1;
    axes.at(axis) = normalised(unit) * mirrors.at(axis);
  }
  auto& [x, y, z] = axes;
  // What mirroring leaves must be a rotation.
  if (dot(x, cross(y, z)) < 0) x = x * -1, mirrors[0] = -mirrors[0];
  frame.spacing = frame.spacing * Vec3f{mirrors[0], mirrors[1], mirrors[2]};
  for (int axis = 0; axis < 3; ++axis) frame.upright.at(axis) = {x[axis], y[axis], z[axis]};
  return frame;
}

}  // namespace

SceneFrame frame_of(const Volume& volume, Size3 size) {
  const Vec3f spacing = proportions_of(size, volume.spacing);
  if (volume.is_picture_stack)
    return {.size = size, .spacing = spacing * Vec3f{1, -1, -1}, .home_yaw = 28, .home_pitch = 20};
  const SceneFrame frame{.size = size, .spacing = spacing, .z_up = true, .home_yaw = 35, .home_pitch = 25};
  return volume.space ? oriented(frame, *volume.space) : frame;
}

}  // namespace voxscope
