#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/colours/shape.hpp"

namespace voxscope {

/// Unselected colours are a dim veil, through which the selected ones show.
VOXSCOPE_HD Surface surface_along(const ColourVoxels& colours, const Sightline& ray) {
  const Hit front = trace(colours.tree, ray);
  if (!front.found()) return {};
  const bool all_selected = colours.selected.bricks == nullptr;
  const bool veiled = !all_selected && !colours.selected.contains(front.voxel);
  const Hit behind = veiled ? trace(colours.selected, ray, front.t) : Hit{};
  const Hit hit = behind.found() ? behind : front;
  const bool is_selected = !veiled || behind.found();

  // Black could not be told from the background, nor show any shading.
  const Vec3f colour = mix(to_unit(colours.colour_of(hit.voxel)), {1, 1, 1}, 0.1F);
  Surface surface{is_selected && !all_selected ? &colours.selected : &colours.tree, Contact::of(ray, hit),
                  linear_of(is_selected ? colour : dimmed(colour))};
  if (ray.marks.has_colour && colours.cube.bin_of(ray.marks.colour) == hit.voxel) {
    surface.veil = Layer::of(accent(), 1);
  } else if (behind.found()) {
    surface.veil = Layer::of(dimmed(to_unit(colours.colour_of(front.voxel))), 0.35F);
  }
  return surface;
}

}  // namespace voxscope
