#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/scenes/figures/light.hpp"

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

/// How a cube's edges change its brightness: a bevel that is light on the sun's side. It fades as cubes
/// shrink.
VOXSCOPE_HD float bevel(const Contact& contact, Vec3f sun) {
  const Vec3f inside = contact.point - contact.voxel.as<float>() - Vec3f{0.5F, 0.5F, 0.5F};
  const float width = greater(0.14F, contact.footprint);
  float change = 0;
  for (int turn = 1; turn < 3; ++turn) {
    const int axis = (contact.axis + turn) % 3;
    const float edge = greater(0.0F, 1 - (0.5F - fabsf(inside[axis])) / width);
    change += edge * (inside[axis] * sun[axis] > 0 ? 0.10F : -0.34F);
  }
  return change * clamped((0.62F - contact.footprint) / 0.4F, 0.0F, 1.0F);
}

VOXSCOPE_HD Vec3f radiance(const FigureVoxels& figures, const Ray& ray, const Lighting& light,
                           const Marks& marks, Vec3f background) {
  using Part = FigureVoxels::Part;
  const Hit hit = trace(figures.tree, ray);
  if (!hit.found()) return background;
  const Contact contact(ray, hit, light);
  const Part part = FigureVoxels::part_of(hit.voxel);
  const Vec3f face = contact.face.as<float>();
  Vec3f colour = to_unit(figures.colour_of(hit.voxel));

  const LightRows rows = LightRows::of(figures.shape, part);
  const float along = part == Part::Floor ? contact.point.z : contact.point.y - FiguresShape::kFloor;
  const bool is_mapped = part == Part::Figure || (part == Part::Floor ? contact.face.y : contact.face.z) > 0;
  const Vec3f seen =
      is_mapped ? figures.light(contact.point.x, rows.first + clamped(along, 0.5F, rows.count - 0.5F))
                : Vec3f{1, 1, 0};
  float openness = light.occlusion ? seen.y : 1;
  Vec3f normal = face;
  if (part == Part::Figure) {
    // Where cubes are smaller than a few pixels, their faces would shimmer.
    const float cubeness = clamped((0.8F - contact.footprint) / 0.5F, 0.0F, 1.0F);
    normal = normalised(mix(figure_normal(figures.shape, hit.voxel), face, 0.45F * cubeness));
    if (light.occlusion && cubeness > 0)
      openness *= 1 + (corner_openness(figures.tree, contact) - 1) * 0.6F * cubeness;
    if (marks.segment != 0 &&
        figures.sightings(hit.voxel.x, hit.voxel.y - FiguresShape::kFloor).label == marks.segment)
      colour = mix(colour, accent(), 0.4F);
  }

  const float sun =
      greater(0.0F, dot(normal, light.sun)) * (light.shadows ? seen.x : 1) * (0.5F + 0.5F * openness);
  const float sky = (0.46F + 0.10F * normal.y + 0.16F * greater(0.0F, dot(normal, light.to_eye))) *
                    (0.1F + 0.9F * openness);
  // The room is a little darker than those who stand in it.
  const Vec3f lit = (Vec3f{0.96F, 0.99F, 1.07F} * sky + Vec3f{1.04F, 1.0F, 0.93F} * (0.95F * sun)) *
                    ((part == Part::Figure ? 1.1F : 0.82F) * (1 + bevel(contact, light.sun)));
  // Nothing is so black that it shows no light.
  colour = colour * 0.95F + Vec3f{0.05F, 0.05F, 0.05F};
  return colour * Vec3f{sqrtf(lit.x), sqrtf(lit.y), sqrtf(lit.z)};
}

}  // namespace voxscope
