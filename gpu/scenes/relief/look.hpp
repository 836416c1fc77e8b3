#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/relief/shape.hpp"

namespace voxscope {

/// The paint averaged over the pixel's footprint, from the coarse copy once that is wide.
VOXSCOPE_HD Vec3f filtered_paint(const ReliefVoxels& relief, const Contact& contact) {
  const Vec3f at = mix(contact.point, contact.voxel.as<float>() + Vec3f{0.5F, 0.5F, 0}, contact.cubeness());
  if (contact.footprint < 1.25F) return relief.paint(at.x, at.y);
  const bool coarse = contact.footprint > kLeafSide;
  const Sampler<Rgba>& paint = coarse ? relief.coarse_paint : relief.paint;
  const float scale = coarse ? 1.0F / kLeafSide : 1;
  const float x = at.x * scale;
  const float y = at.y * scale;
  const float reach = contact.footprint * scale / 4;
  return (paint(x - reach, y - reach) + paint(x + reach, y - reach) + paint(x - reach, y + reach) +
          paint(x + reach, y + reach)) *
         0.25F;
}

/// How far the surroundings rise above the plane through a column, at three distances. For a height field
/// this is cheaper than rays.
VOXSCOPE_HD float relief_openness(const ReliefVoxels& relief, Vec3i voxel) {
  const DeviceView<const u16> levels = relief.levels.texels;
  const int own = levels(voxel.x, voxel.y);
  const auto rise = [&](int dx, int dy) {
    const int level =
        levels(clamped(voxel.x + dx, 0, levels.extent.x - 1), clamped(voxel.y + dy, 0, levels.extent.y - 1));
    return level != 0 ? level - own : 0;
  };
  const float voxels_a_level = static_cast<float>(relief.tree.size.z - 1) * (1.0F / kTopLevel);
  float covered = 0;
  int reach = greater(1, greater(levels.extent.x, levels.extent.y) / 240);
  VOXSCOPE_UNROLL
  for (int ring = 0; ring < 3; ++ring, reach *= 2) {
    const int turn = ring == 1 ? reach : 0;
    const int hollow = greater(0, rise(reach, turn) + rise(-reach, -turn)) +
                       greater(0, rise(-turn, reach) + rise(turn, -reach));
    const float height = static_cast<float>(hollow) * voxels_a_level;
    covered += rough_quotient(height, height + static_cast<float>(4 * reach));
  }
  return 1 - 0.3F * covered;
}

VOXSCOPE_HD Surface surface_along(const ReliefVoxels& relief, const Sightline& ray) {
  const Hit hit = trace(relief.tree, ray);
  if (!hit.found()) return {};
  const Contact contact = Contact::of(ray, hit);
  const Vec3f at = contact.point;
  const float reach = greater(1.0F, contact.footprint);
  // Half the true slope, since the frame has shading of its own and a face would look embossed.
  const float steepness = rough_quotient(static_cast<float>(relief.tree.size.z - 1), 4 * reach);
  Vec3f colour = filtered_paint(relief, contact);
  if (ray.marks.segment != 0) {
    const Vec2i pixel = relief.grid.corner(hit.voxel.x, hit.voxel.y);
    if (relief.labels(pixel.x, pixel.y) == ray.marks.segment) colour = mix(colour, accent(), 0.55F);
  }
  return {.solid = &relief.tree,
          .contact = contact,
          .albedo = linear_of(colour),
          .normal = {(relief.levels(at.x - reach, at.y) - relief.levels(at.x + reach, at.y)) * steepness,
                     (relief.levels(at.x, at.y - reach) - relief.levels(at.x, at.y + reach)) * steepness, 1},
          .openness = relief_openness(relief, hit.voxel)};
}

}  // namespace voxscope
