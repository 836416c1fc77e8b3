#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/volume/shape.hpp"

namespace voxscope {

VOXSCOPE_HD Vec3i nearest_in(const VoxelBox& box, Vec3i at) {
  return {clamped(at.x, box.low.x, box.high.x - 1), clamped(at.y, box.low.y, box.high.y - 1),
          clamped(at.z, box.low.z, box.high.z - 1)};
}

/// Down the data's own slope, over a 3x3x3 neighbourhood. Zero on a face that a clip plane has cut.
VOXSCOPE_HD Vec3f data_gradient(const VolumeVoxels& volume, const Contact& contact) {
  if (volume.palette != nullptr || !volume.kept.contains(contact.voxel + contact.face)) return {};
  const float own = volume.values(contact.voxel);
  const float scale = 1 / (volume.levels.high - volume.levels.low);
  Vec3f away;
  for (int i = 0; i < 27; ++i) {
    const Vec3i step = position_in({3, 3, 3}, i) - Vec3i{1, 1, 1};
    const float drop = (own - volume.values(nearest_in(volume.kept, contact.voxel + step))) * scale;
    if (fabsf(drop) < 1e12F)
      away = away + step.as<float>() * (drop / static_cast<float>(1 << dot(step, step)));
  }
  return dot(away, contact.face.as<float>()) > 0 ? away : Vec3f{};
}

VOXSCOPE_HD Surface surface_along(const VolumeVoxels& volume, const Sightline& ray) {
  const Hit hit = trace(volume.tree, ray);
  if (!hit.found()) return {};
  const Contact contact = Contact::of(ray, hit);
  Vec3f colour = to_unit(volume.colour_of(hit.voxel));
  if (ray.marks.track != 0 && volume.labels.data != nullptr &&
      volume.labels(hit.voxel.x, hit.voxel.y, hit.voxel.z) != ray.marks.track)
    colour = dimmed(colour);
  return {&volume.tree, contact, linear_of(colour), data_gradient(volume, contact)};
}

/// A volume seen through: its projection or its translucent body.
struct SeenThrough {
  VolumeVoxels volume;
};

/// Samples a ray a voxel apart and hands `take` each one's place between the levels, until that returns
/// false. Loads go in batches to hide their latency, and after an empty batch the octree finds the next
/// voxel that can be seen.
template <class Take>
VOXSCOPE_HD void march(const VolumeVoxels& volume, const Ray& ray, float step, float jitter,
                       const Take& take) {
  constexpr int kBatch = 8;
  const auto [start, end] = time_within(ray, volume.tree.size);
  // Each batch moves on by eight steps or more, so this bounds the loops. No true ray is longer.
  const auto sides = static_cast<float>(volume.tree.size.x + volume.tree.size.y + volume.tree.size.z);
  if (!(ray.finite() && step > 0 && step < kFar / kBatch && end - start < 2 * sides * step)) return;
  for (Hit hit = walk(volume.tree, ray); hit.found();) {
    // The first sample is the voxel that was found, so even a lone one shows.
    if (!take(part_of(volume.levels, volume.values(hit.voxel)), jitter)) return;
    float t = hit.t + jitter * step;
    bool any = false;
    do {
      float parts[kBatch];
      with_voxel_type(volume.values.type, [&]<class T>(T) {
        VOXSCOPE_UNROLL
        for (int i = 0; i < kBatch; ++i) {
          const Vec3i at = floored(ray.at(t + static_cast<float>(i) * step));
          parts[i] = volume.kept.contains(at) ? static_cast<float>(volume.values.row<T>(at.y, at.z)[at.x])
                                              : volume.levels.low;
        }
      });
      any = false;
      VOXSCOPE_UNROLL
      for (const float value : parts) {
        if (!(value > volume.levels.low)) continue;
        any = true;
        if (!take(part_of(volume.levels, value), 1.0F)) return;
      }
      t = greater(t + kBatch * step, t * 1.000001F);  // From far away a step can be lost in rounding.
    } while (any && t < end);
    hit = walk(volume.tree, ray, t);
  }
}

/// It has no surface, and is all veil.
VOXSCOPE_HD Surface surface_along(const SeenThrough& look, const Sightline& ray) {
  const VolumeVoxels& volume = look.volume;
  const float step = 1 / length(ray.direction);
  if (volume.mode == VolumeMode::Mip) {
    float most = 0;
    march(volume, ray, step, ray.jitter,
          [&](float part, float /*length*/) { return (most = greater(most, part)) < 1; });
    if (most == 0) return {};
    // What is fainter than the usual dark ground fades into it, or it would look like smudges.
    const Vec3f light = linear_of(mapped(volume.colour_map, most));
    return {.veil = {light, lesser(40 * greater(light.x, greater(light.y, light.z)), 1)}};
  }

  // At full opacity the brightest matter is opaque within a hundredth of the volume.
  const float diagonal = length(volume.tree.size.vec().as<float>() * ray.spacing);
  const float density =
      400 * volume.opacity * volume.opacity * step * length(ray.direction * ray.spacing) / diagonal;
  Vec3f glow;
  float clear = 1;
  march(volume, ray, step, ray.jitter, [&](float part, float length) {
    const float absorbed = clear * lesser(1.0F, density * length * part * part);
    glow = glow + mapped(volume.colour_map, 0.15F + 0.85F * part) * absorbed;
    clear -= absorbed;
    return clear > 0.01F;
  });
  return {.veil = {linear_of(glow), 1 - clear}};
}

}  // namespace voxscope
