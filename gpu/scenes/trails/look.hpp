#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/scenes/trails/shape.hpp"

namespace voxscope {

/// Lays the current frame over the front of the trails like a pane of glass.
VOXSCOPE_HD Vec3f through_front_pane(const TrailVoxels& trails, const Ray& ray, const Hit& hit,
                                     Vec3f behind) {
  const float t = (static_cast<float>(trails.tree.size.z) - ray.origin.z) / ray.direction.z;
  const Size2 frame = trails.picture.red.texels.size();
  const float x = ray.at(t).x * static_cast<float>(trails.step);
  const float y = static_cast<float>(frame.height) - ray.at(t).y * static_cast<float>(trails.step);
  const bool on_pane = t > 0 && t < hit.t * 0.9999F && x >= 0 && y >= 0 &&
                       x < static_cast<float>(frame.width) && y < static_cast<float>(frame.height);
  return on_pane ? mix(behind, trails.picture(x, y), hit.found() ? 0.12F : 0.45F) : behind;
}

VOXSCOPE_HD Vec3f radiance(const TrailVoxels& trails, const Ray& ray, const Lighting& light,
                           const Marks& marks, Vec3f background) {
  const Hit hit = trace(trails.tree, ray);
  if (!hit.found()) return through_front_pane(trails, ray, hit, background);
  const Contact contact(ray, hit, light);
  Surface surface{to_unit(trails.colour_of(hit.voxel)), Surroundings::gradient(trails.tree, contact, light)};
  surface.openness = Surroundings::openness(trails.tree, contact, surface.gradient, light);
  if (marks.track != 0 && trails.track_of(hit.voxel) != marks.track) surface.colour = dimmed(surface.colour);
  return through_front_pane(trails, ray, hit, shade(trails.tree, contact, surface, light));
}

}  // namespace voxscope
