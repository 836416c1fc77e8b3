#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/scenes/points/shape.hpp"

namespace voxscope {

VOXSCOPE_HD Vec3f over_grid(const MetricGrid& grid, const Ray& ray, const Lighting& light, Vec3f behind) {
  const float t = (grid.centre.y - ray.origin.y) / ray.direction.y;
  if (!(t > 0 && t < kFar)) return behind;
  const Vec3f at = ray.at(t);
  // A pixel's footprint on the plane is longer along the ray.
  const auto line = [&](int axis) {
    const float footprint = t * light.voxels_a_pixel * (1 + fabsf(ray.direction[axis] / ray.direction.y));
    const float gap = fabsf(remainderf(at[axis] - grid.zero[axis], grid.pitch));
    return greater(1 - gap / footprint, 0) * clamped(grid.pitch / footprint / 4 - 0.5F, 0.0F, 1.0F);
  };
  const float fade = clamped(2.5F - 2.5F * length(at - grid.centre) / grid.radius, 0.0F, 1.0F);
  return mix(behind, {0.55F, 0.62F, 0.72F}, 0.5F * fade * greater(line(0), line(2)));
}

VOXSCOPE_HD Vec3f radiance(const PointVoxels& points, const Ray& ray, Lighting light, const Marks& /*marks*/,
                           Vec3f background) {
  const Hit hit = trace(points.tree, ray);
  if (!hit.found()) return over_grid(points.grid, ray, light, background);
  const Contact contact(ray, hit, light);
  // The picture has its own light and shadows. A sensor's noise would turn more of ours into speckles.
  const Vec3f colour = lifted(to_unit(points.colour_of(hit.voxel)));
  light.shadows = false;
  const Vec3f lit =
      shade(points.tree, contact, {colour, Surroundings::gradient(points.tree, contact, light)}, light);
  return mix(colour, lit, points.colours.depth.has_colours ? 0.3F + 0.5F * contact.cubeness() : 1);
}

}  // namespace voxscope
