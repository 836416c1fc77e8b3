#pragma once

#include "gpu/render/ray_pixels.hpp"
#include "gpu/world/field.hpp"

namespace voxscope {

/// A piece of the camera's path or outline, in the scene's voxels.
struct Stroke {
  Vec3f from, to;
  Rgba colour;
};

/// Strokes within one sphere, which most rays miss.
struct StrokeGroup {
  static constexpr int kStrokes = 16;

  Vec3f centre;
  float radius;
  int count;
  Stroke strokes[kStrokes];
};

struct WorldVoxels {
  Octree tree;
  SceneFrame frame;
  Field field;
  Vec3i origin;
  DeviceView<const StrokeGroup> groups;
  bool has_colours;

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    return to_rgba(FieldReader(field, origin).voxel(voxel).colour());
  }

  /// Surfaces are clear from behind, so that a room can be looked into.
  VOXSCOPE_HD Hit first_front(const Ray& ray, FieldSample& sample) const {
    constexpr int kMostBacks = 12;
    FieldReader reader(field, origin);
    const float across = 1.5F / length(ray.direction);
    float from = 0;
    for (int back = 0; back < kMostBacks; ++back) {
      const Hit hit = trace(tree, ray, from);
      if (!hit.found()) break;
      sample = reader.sample(mix(ray.at(hit.t), hit.voxel.as<float>() + thrice(0.5F), 0.3F));
      if (sample.is_known &&
          dot(sample.gradient, ray.direction) < 0.3F * length(sample.gradient) * length(ray.direction))
        return hit;
      from = hit.t + (sample.is_known ? across : across / 3);
    }
    return {};
  }
};

VOXSCOPE_HD Layer strokes_along(const WorldVoxels& world, const Sightline& ray, float limit) {
  const float pixel = ray.voxels_a_pixel;
  const float per_square = 1 / dot(ray.direction, ray.direction);
  const auto along = [&](Vec3f vector) { return dot(vector, ray.direction) * per_square; };
  const auto aside = [&](Vec3f vector) { return vector - ray.direction * along(vector); };
  float cover = 0;
  Vec3f colour;
  for (int index = 0; index < world.groups.extent.x; ++index) {
    const StrokeGroup& group = world.groups[index];
    const Vec3f to_centre = group.centre - ray.origin;
    if (length(aside(to_centre)) > group.radius + 3 * pixel * length(to_centre)) continue;
    for (int number = 0; number < group.count; ++number) {
      const Stroke& stroke = group.strokes[number];
      const Vec3f start = aside(stroke.from - ray.origin), run = aside(stroke.to - stroke.from);
      const float part = clamped(-dot(start, run) / dot(run, run), 0.0F, 1.0F);
      const float t = along(mix(stroke.from, stroke.to, part) - ray.origin);
      const float own = lesser(1.6F - length(start + run * part) / (t * pixel), 1);
      if (t > 0 && t < limit && own > cover) cover = own, colour = to_unit(stroke.colour);
    }
  }
  return cover > 0 ? Layer::of(colour, cover) : Layer{};
}

VOXSCOPE_HD Surface surface_along(const WorldVoxels& world, const Sightline& ray) {
  FieldSample sample;
  const Hit hit = world.first_front(ray, sample);
  Surface surface;
  if (hit.found()) {
    const Contact contact = Contact::of(ray, hit);
    const Vec3f own = mix(sample.colour, to_unit(world.colour_of(hit.voxel)), contact.cubeness());
    surface = scanned_surface(world.tree, contact, world.has_colours ? own : Vec3f{0.8F, 0.78F, 0.74F},
                              sample.gradient, world.has_colours ? 0.75F : 1);
  }
  surface.veil = strokes_along(world, ray, hit.t);
  return surface;
}

/// Like FindFirstHit, for one ray.
struct FindFirstFront {
  WorldVoxels world;
  Ray ray;
  FirstHit* found;

  VOXSCOPE_HD void operator()(int /*thread*/) const {
    FieldSample sample;
    *found = FirstHit::of(world.first_front(ray, sample));
  }
};

}  // namespace voxscope
