#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/figures/shape.hpp"

namespace voxscope {

/// Outwards from the round surface that a figure's cubes stand for.
VOXSCOPE_HD Vec3f figure_normal(const FiguresShape& shape, Vec3i voxel) {
  const auto square = [&](int dx, int dy) {
    const Vec3i at{voxel.x + dx, greater(voxel.y - FiguresShape::kFloor + dy, 0), 0};
    const int reach = shape.cells.extent.contains(at) ? shape.cells(at.x, at.y).reach : 0;
    return static_cast<float>(reach * reach);
  };
  // The surface is where z squared equals the reach squared, which unlike the reach has no cliffs.
  return normalised({(square(-3, 0) - square(3, 0)) / 6, (square(0, -3) - square(0, 3)) / 6,
                     2 * (voxel.z + 0.5F - shape.middle())});
}

VOXSCOPE_HD Surface surface_along(const FigureVoxels& figures, const Sightline& ray) {
  const Hit hit = trace(figures.tree, ray);
  if (!hit.found()) return {};
  // Nothing is so black that it shows no light.
  Vec3f colour = to_unit(figures.colour_of(hit.voxel)) * 0.95F + thrice(0.05F);
  if (FigureVoxels::part_of(hit.voxel) != FigureVoxels::Part::Figure)
    return {&figures.tree, Contact::of(ray, hit), linear_of(colour) * 1.05F};
  if (ray.marks.segment != 0 &&
      figures.sightings(hit.voxel.x, hit.voxel.y - FiguresShape::kFloor).label == ray.marks.segment)
    colour = mix(colour, accent(), 0.4F);
  // Figures are a little brighter than their room.
  return {&figures.tree,
          Contact::of(ray, hit),
          linear_of(colour) * 1.45F,
          figure_normal(figures.shape, hit.voxel),
          {},
          2};
}

}  // namespace voxscope
