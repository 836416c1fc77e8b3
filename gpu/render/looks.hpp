#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/voxels/scene_voxels.hpp"

// How the scenes of frames look: `radiance` gives a ray's sRGB colour.

namespace voxscope {

/// What is selected or pointed at, as kernels take it.
struct Marks {
  u32 segment = 0;
  u32 track = 0;
  bool has_colour = false;
  Vec3i colour;
};

VOXSCOPE_HD Vec3f accent() { return {1.0F, 0.78F, 0.22F}; }

VOXSCOPE_HD Vec3f dimmed(Vec3f colour) {
  const float grey = dot(colour, {0.3F, 0.59F, 0.11F});
  return mix(colour, {grey, grey, grey}, 0.6F) * 0.42F + Vec3f{0.07F, 0.07F, 0.08F};
}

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

/// How far the surroundings rise above the plane through a column, at three distances.
VOXSCOPE_HD float relief_openness(const ReliefVoxels& relief, Vec3i voxel) {
  const DeviceView<const u16> levels = relief.levels.texels;
  const int own = levels(voxel.x, voxel.y);
  const auto rise = [&](int dx, int dy) {
    const int level =
        levels(clamped(voxel.x + dx, 0, levels.extent.x - 1), clamped(voxel.y + dy, 0, levels.extent.y - 1));
    return level != 0 ? level - own : 0;
  };
  const float voxels_a_level = static_cast<float>(relief.tree.size.z - 1) / kTopLevel;
  float covered = 0;
  int reach = greater(1, greater(levels.extent.x, levels.extent.y) / 240);
  VOXSCOPE_UNROLL
  for (int ring = 0; ring < 3; ++ring, reach *= 2) {
    const int turn = ring == 1 ? reach : 0;
    const int hollow = greater(0, rise(reach, turn) + rise(-reach, -turn)) +
                       greater(0, rise(-turn, reach) + rise(turn, -reach));
    const float slope = static_cast<float>(hollow) * voxels_a_level / static_cast<float>(4 * reach);
    covered += slope / (1 + slope);
  }
  return 1 - 0.3F * covered;
}

VOXSCOPE_HD Vec3f radiance(const ReliefVoxels& relief, const Ray& ray, const Lighting& light,
                           const Marks& marks, Vec3f background) {
  const Hit hit = trace(relief.tree, ray);
  if (!hit.found()) return background;
  const Contact contact(ray, hit, light);
  const Vec3f at = contact.point;
  const float reach = greater(1.0F, contact.footprint);
  // Half the true slope, since the frame has shading of its own and a face would look embossed.
  const float steepness = static_cast<float>(relief.tree.size.z - 1) / (4 * reach);
  Surface surface{filtered_paint(relief, contact),
                  {(relief.levels(at.x - reach, at.y) - relief.levels(at.x + reach, at.y)) * steepness,
                   (relief.levels(at.x, at.y - reach) - relief.levels(at.x, at.y + reach)) * steepness, 1},
                  light.occlusion ? relief_openness(relief, hit.voxel) : 1};
  if (marks.segment != 0) {
    const Vec2i pixel = relief.pixels(hit.voxel.x, hit.voxel.y);
    if (relief.labels(pixel.x, pixel.y) == marks.segment)
      surface.colour = mix(surface.colour, accent(), 0.55F);
  }
  return shade(relief.tree, contact, surface, light);
}

/// Unselected colours are a dim veil, through which the selected ones show.
VOXSCOPE_HD Vec3f radiance(const ColourVoxels& colours, const Ray& ray, const Lighting& light,
                           const Marks& marks, Vec3f background) {
  const Hit front = trace(colours.tree, ray);
  if (!front.found()) return background;
  const bool all_selected = colours.selected.bricks == nullptr;
  const bool veiled = !all_selected && !colours.selected.contains(front.voxel);
  const Hit behind = veiled ? trace(colours.selected, ray, front.t) : Hit{};
  const Hit hit = behind.found() ? behind : front;
  const bool is_selected = !veiled || behind.found();
  const Octree& tree = is_selected && !all_selected ? colours.selected : colours.tree;

  const Contact contact(ray, hit, light);
  // Black could not be told from the background, nor show any shading.
  Vec3f colour = mix(to_unit(colours.colour_of(hit.voxel)), {1, 1, 1}, 0.1F);
  if (!is_selected) colour = dimmed(colour);
  if (marks.has_colour && colours.cube.bin_of(marks.colour) == hit.voxel) return accent();
  const Vec3f lit =
      shade(tree, contact, {colour, {}, Surroundings::openness(tree, contact, {}, light)}, light);
  return behind.found() ? mix(lit, dimmed(to_unit(colours.colour_of(front.voxel))), 0.25F) : lit;
}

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
