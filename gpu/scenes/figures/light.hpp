#pragma once

#include "gpu/render/lighting.hpp"
#include "gpu/scenes/figures/shape.hpp"

namespace voxscope {

// Soft shadows without noise. Each cube of the wall, the figures' front and the floor casts one ray at the
// sun and one at the sky. The directions repeat every four cubes, so the mean of any 4x4 holds all sixteen.

namespace kernels {
inline const NamedKernel kFiguresLight{"figures.light", "scene", {8, 8}};
}  // namespace kernels

constexpr int kLightTile = 4;

/// The rows of the light map that belong to one part of the stage.
struct LightRows {
  FigureVoxels::Part part;
  int first, count;

  VOXSCOPE_HD static LightRows of(const FiguresShape& shape, FigureVoxels::Part part) {
    const int rows = shape.cells.extent.y;
    return {part, static_cast<int>(part) * rows, part == FigureVoxels::Part::Floor ? shape.size().z : rows};
  }
  VOXSCOPE_HD static LightRows around(const FiguresShape& shape, int row) {
    return of(shape, static_cast<FigureVoxels::Part>(lesser(row / shape.cells.extent.y, 2)));
  }
};

struct CastLightRays {
  static constexpr float kSunRadius = 0.17F;
  FiguresShape shape;
  Vec3f sun;
  DeviceView<Rgba> seen;  ///< Alpha is 0 where the part has no cube.

  /// How far a ray gets, up to `most`. It is sampled, at a fraction of the cost of an exact walk, and the
  /// gathering hides the steps. One sample lies on the figures' plane, so that no thin one is missed.
  VOXSCOPE_HD float free_path(Vec3f from, Vec3f direction, float most) const {
    constexpr int kMostSamples = 32;
    const Vec3f extent = shape.size().vec().as<float>();
    const auto middle = static_cast<float>(shape.middle());
    const float step = greater(static_cast<float>(shape.most_reach) / 6, 1.0F);
    const float steps_to_plane = (middle - from.z) / (direction.z * step);
    const bool crosses = steps_to_plane > 0 && steps_to_plane < kMostSamples;
    const float first = crosses ? steps_to_plane - floorf(steps_to_plane) : 0.5F;
    for (int sample = 0; sample < kMostSamples; ++sample) {
      const float t = step * (first + static_cast<float>(sample));
      const Vec3f at = from + direction * t;
      if (!(t < most && at.x >= 0 && at.x < extent.x && at.y < extent.y && at.z < extent.z)) break;
      if (at.y < FiguresShape::kFloor || (shape.has_wall && at.z < FiguresShape::kWall)) return t;
      const int reach =
          shape.cells(static_cast<int>(at.x), static_cast<int>(at.y) - FiguresShape::kFloor).reach;
      if (fabsf(at.z - middle) < static_cast<float>(reach)) return t;
    }
    return most;
  }

  VOXSCOPE_HD void operator()(int x, int row) const {
    using Part = FigureVoxels::Part;
    const LightRows rows = LightRows::around(shape, row);
    const int along = row - rows.first;
    const bool is_floor = rows.part == Part::Floor;
    const int reach = rows.part == Part::Figure ? shape.cells(x, along).reach : 0;
    if ((rows.part == Part::Figure && reach == 0) || (rows.part == Part::Wall && !shape.has_wall)) {
      seen(x, row) = {};
      return;
    }
    // From clear of a figure's own steps.
    const Vec3f from = is_floor
                           ? Vec3f{x + 0.5F, FiguresShape::kFloor + 0.02F, along + 0.5F}
                           : Vec3f{x + 0.5F, FiguresShape::kFloor + along + 0.5F,
                                   reach > 0 ? shape.middle() + reach + 2.5F : FiguresShape::kWall + 0.02F};

    // A point of a sunflower, which fills a disc evenly.
    const int sample = (x % kLightTile * 5 + along % kLightTile * 12) % 16;
    const float radius = sqrtf((sample + 0.5F) / 16);
    const float u = radius * cosf(2.39996F * sample);
    const float v = radius * sinf(2.39996F * sample);
    const Vec3f side = normalised(cross(sun, fabsf(sun.y) < 0.9F ? Vec3f{0, 1, 0} : Vec3f{1, 0, 0}));
    const bool sunlit = free_path(from, sun + (side * u + cross(sun, side) * v) * kSunRadius, kFar) == kFar;

    const float out = sqrtf(1 - radius * radius);
    const float near = 0.9F * shape.most_reach;
    const float openness = free_path(from, is_floor ? Vec3f{u, out, v} : Vec3f{u, v, out}, near) / near;
    seen(x, row) = to_rgba({sunlit ? 1.0F : 0.0F, openness, 0});
  }
};

struct GatherLight {
  FiguresShape shape;
  DeviceView<const Rgba> seen;
  DeviceView<Rgba> light;

  /// Two boxes of four, half a cube either way: every direction still counts alike, and nothing shifts.
  VOXSCOPE_HD void operator()(int x, int row) const {
    const LightRows rows = LightRows::around(shape, row);
    int sun = 0, sky = 0, weights = 0;
    for (int j = greater(row - 2, rows.first); j <= lesser(row + 2, rows.first + rows.count - 1); ++j) {
      for (int i = greater(x - 2, 0); i <= lesser(x + 2, seen.extent.x - 1); ++i) {
        const Rgba ray = seen(i, j);
        const int weight =
            ray.alpha == 0 ? 0 : (distance(i, x) == 2 ? 1 : 2) * (distance(j, row) == 2 ? 1 : 2);
        sun += weight * ray.red, sky += weight * ray.green, weights += weight;
      }
    }
    light(x, row) = weights == 0
                        ? Rgba{255, 255, 0, 255}
                        : Rgba{static_cast<u8>(sun / weights), static_cast<u8>(sky / weights), 0, 255};
  }
};

}  // namespace voxscope
