#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/scenes/colours/shape.hpp"

namespace voxscope {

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

}  // namespace voxscope
