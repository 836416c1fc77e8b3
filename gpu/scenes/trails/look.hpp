#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/trails/shape.hpp"

namespace voxscope {

/// The current frame, which lies over the front of the trails like a pane of glass.
VOXSCOPE_HD Layer front_pane(const TrailVoxels& trails, const Ray& ray, const Hit& hit) {
  const float t = (static_cast<float>(trails.tree.size.z) - ray.origin.z) / ray.direction.z;
  const Size2 frame = trails.picture.red.texels.size();
  const float x = ray.at(t).x * static_cast<float>(trails.step);
  const float y = static_cast<float>(frame.height) - ray.at(t).y * static_cast<float>(trails.step);
  const bool on_pane = t > 0 && t < hit.t * 0.9999F && x >= 0 && y >= 0 &&
                       x < static_cast<float>(frame.width) && y < static_cast<float>(frame.height);
  return on_pane ? Layer::of(trails.picture(x, y), hit.found() ? 0.08F : 0.25F) : Layer{};
}

VOXSCOPE_HD Surface surface_along(const TrailVoxels& trails, const Sightline& ray) {
  const Hit hit = trace(trails.tree, ray);
  if (!hit.found()) return {.veil = front_pane(trails, ray, hit)};
  const Contact contact = Contact::of(ray, hit);
  Vec3f colour = to_unit(trails.colour_of(hit.voxel));
  if (ray.marks.track != 0 && trails.track_of(hit.voxel) != ray.marks.track) colour = dimmed(colour);
  return {.solid = &trails.tree,
          .contact = contact,
          .albedo = linear_of(colour),
          .normal = probed_normal(trails.tree, contact, ray.jitter),
          .veil = front_pane(trails, ray, hit)};
}

}  // namespace voxscope
