#pragma once

#include "gpu/render/surface.hpp"
#include "gpu/scenes/figures/shape.hpp"

namespace voxscope {

VOXSCOPE_HD Surface surface_along(const FigureVoxels& figures, const Sightline& ray) {
  const Hit hit = trace(figures.tree, ray);
  if (!hit.found()) return {};
  // Nothing is so black that it shows no light.
  const auto lifted = [](Vec3f colour) { return colour * 0.95F + thrice(0.05F); };
  const Contact contact = Contact::of(ray, hit);
  if (FigureVoxels::part_of(hit.voxel) != FigureVoxels::Part::Figure) {
    return {.solid = &figures.tree,
            .contact = contact,
            .albedo = linear_of(lifted(to_unit(figures.room_colour(hit.voxel)))) * 1.05F,
            .part = hit.voxel.y < FiguresShape::kFloor ? Surface::Part::Floor : Surface::Part::Wall};
  }
  if (const Rgba drop = figures.shape.drop_at(hit.voxel); drop.alpha != 0) {
    const rain::Drops& rain = figures.shape.rain;
    return {
        .solid = &figures.tree,
        .contact = contact.on_cube(rain.corner_of(rain.cell_of(hit.voxel)), static_cast<float>(rain.side())),
        .albedo = linear_of(to_unit(drop)) * 1.15F,
        .part = Surface::Part::Prop};
  }
  const FigurePoint point = figures.shape.figure_at(hit.voxel);
  Vec3f colour = lifted(point.colour);
  if (ray.marks.segment != 0 && figures.sightings(hit.voxel.x, point.row).label == ray.marks.segment)
    colour = mix(colour, accent(), 0.4F);
  constexpr float kRoughness = 2;
  // Figures are a little brighter than their room.
  if (!point.is_body)
    return {&figures.tree, contact, linear_of(colour) * 1.45F, point.normal, {}, kRoughness};
  // Light is gathered a little way along the normal, which in a crease or between fingers is inside the body.
  const bool is_crease = figures.tree.contains(floored(contact.point + point.normal * kRoughness));
  const Vec3f normal = is_crease ? mix(point.normal, normalised(ray.direction) * -1, 0.75F) : point.normal;
  // A person's colours have light and shadows of their own, so only a part is lit again.
  return {&figures.tree, contact, linear_of(colour) * 0.95F, normal, linear_of(colour) * 0.2F, kRoughness};
}

/// What the frame showed where a voxel of the wall or of a figure was made.
struct FindSighting {
  FigureVoxels figures;
  Vec3i voxel;
  Sighting* found;

  VOXSCOPE_HD void operator()(int /*thread*/) const {
    const bool is_figure = FigureVoxels::part_of(voxel) == FigureVoxels::Part::Figure;
    *found = figures.sightings(
        voxel.x, is_figure ? figures.shape.figure_at(voxel).row : voxel.y - FiguresShape::kFloor);
  }
};

}  // namespace voxscope
