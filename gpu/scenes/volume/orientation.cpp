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

}  // namespace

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

}  // namespace voxscope
