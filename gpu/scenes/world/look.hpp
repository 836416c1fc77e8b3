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
    return to_rgba(FieldReader(field).voxel(origin + voxel).colour());
  }

  /// Surfaces are clear from behind, so that a room can be looked into.
  VOXSCOPE_HD Hit first_front(const Ray& ray, FieldSample& sample) const {
    constexpr int kMostBacks = 12;
    FieldReader reader(field);
    const float across = 1.5F / length(ray.direction);
    float from = 0;
    for (int back = 0; back < kMostBacks; ++back) {
      const Hit hit = trace(tree, ray, from);
      if (!hit.found()) break;
      sample =
          reader.sample(origin.as<float>() + mix(ray.at(hit.t), hit.voxel.as<float>() + thrice(0.5F), 0.3F));
      if (sample.is_known &&
          dot(sample.gradient, ray.direction) < 0.3F * length(sample.gradient) * length(ray.direction))
        return hit;
      from = hit.t + (sample.is_known ? across : across / 3);
    }
    return {};
  }
};

VOXSCOPE_HD Vec3f under_strokes(const WorldVoxels& world, const Ray& ray, float limit, float pixel,
                                Vec3f behind) {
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
  return mix(behind, colour, cover);
}

VOXSCOPE_HD Vec3f radiance(const WorldVoxels& world, const Ray& ray, Lighting light, const Marks& /*marks*/,
                           Vec3f background) {
  FieldSample sample;
  const Hit hit = world.first_front(ray, sample);
  if (hit.found()) {
    const Contact contact(ray, hit, light);
    const Vec3f own = mix(sample.colour, to_unit(world.colour_of(hit.voxel)), contact.cubeness());
    const Vec3f colour = lifted(world.has_colours ? own : Vec3f{0.8F, 0.78F, 0.74F});
    // A ceiling would shade the whole room, and the colours have their own shadows.
    light.shadows = false;
    background = mix(colour, shade(world.tree, contact, {colour, sample.gradient}, light),
                     world.has_colours ? 0.7F : 1);
  }
  return under_strokes(world, ray, hit.t, light.voxels_a_pixel, background);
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
