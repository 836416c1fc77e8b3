#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/points/shape.hpp"

namespace voxscope {

VOXSCOPE_HD Layer grid_along(const MetricGrid& grid, const Sightline& ray) {
  const float t = (grid.centre.y - ray.origin.y) / ray.direction.y;
  if (!(t > 0 && t < kFar)) return {};
  const Vec3f at = ray.at(t);
  // A pixel's footprint on the plane is longer along the ray.
  const auto line = [&](int axis) {
    const float footprint = t * ray.voxels_a_pixel * (1 + fabsf(ray.direction[axis] / ray.direction.y));
    const float gap = fabsf(remainderf(at[axis] - grid.zero[axis], grid.pitch));
    return greater(1 - gap / footprint, 0) * clamped(grid.pitch / footprint / 4 - 0.5F, 0.0F, 1.0F);
  };
  const float fade = clamped(2.5F - 2.5F * length(at - grid.centre) / grid.radius, 0.0F, 1.0F);
  return Layer::of({0.55F, 0.62F, 0.72F}, 0.3F * fade * greater(line(0), line(2)));
}

VOXSCOPE_HD Surface surface_along(const PointVoxels& points, const Sightline& ray) {
  const Hit hit = trace(points.tree, ray);
  if (!hit.found()) return {.veil = grid_along(points.grid, ray)};
  const Contact contact = Contact::of(ray, hit);
  return scanned_surface(points.tree, contact, to_unit(points.colour_of(hit.voxel)),
                         probed_normal(points.tree, contact, ray.jitter),
                         points.colours.depth.has_colours ? 0.35F + 0.45F * contact.cubeness() : 1);
}

}  // namespace voxscope
