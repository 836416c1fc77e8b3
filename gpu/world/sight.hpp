#pragma once

#include "core/camera/pose.hpp"
#include "gpu/render/point_colours.hpp"
#include "gpu/world/field.hpp"

// What a camera sees: of a frame, or of the field. All lengths are in voxels.

namespace voxscope {

namespace kernels {
inline const NamedKernel kWorldRead{"world.read", "world", kTile};
inline const NamedKernel kWorldPredict{"world.predict", "world", {8, 16}};
}  // namespace kernels

struct alignas(16) Sight {
  float depth;      ///< 0: nothing.
  float luma;       ///< 0 to 1.
  float slant = 0;  ///< Turns a difference in depth into a distance from the surface.
  Rgba colour{};
};

struct SightImage {
  DeviceView<Sight> pixels;
  Pinhole pinhole;

  VOXSCOPE_HD Vec3f ray(int x, int y) const {
    return pinhole.ray(static_cast<float>(x), static_cast<float>(y));
  }

  /// The nearest pixel's. Where that spans more than a voxel its depth is interpolated, or it would leave
  /// steps.
  VOXSCOPE_HD Sight at(Vec2f pixel) const {
    const Vec3f size = pixels.extent.vec().as<float>();
    if (!(pixel.x > -0.5F && pixel.y > -0.5F && pixel.x < size.x - 1 && pixel.y < size.y - 1)) return {};
    Sight sight = pixels(static_cast<int>(pixel.x + 0.5F), static_cast<int>(pixel.y + 0.5F));
    if (sight.depth <= pinhole.fx) return sight;
    const int x = static_cast<int>(pixel.x), y = static_cast<int>(pixel.y);
    const float across = pixel.x - static_cast<float>(x), down = pixel.y - static_cast<float>(y);
    float nearness = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const float depth = pixels(x + corner % 2, y + corner / 2).depth;
      if (!on_one_surface(sight.depth, depth, pinhole.fx)) return sight;
      nearness += (corner % 2 == 0 ? 1 - across : across) * (corner < 2 ? 1 - down : down) / depth;
    }
    sight.depth = 1 / nearness;
    return sight;
  }
};

/// Fills holes of one pixel, which depth that was registered to a finer picture has all over, and leaves out
/// what is masked or too far.
struct CleanDepth {
  DepthMap depth;
  DeviceView<const u32> mask;
  float farthest;
  DeviceView<float> metres;

  VOXSCOPE_HD void operator()(int x, int y) const {
    float own = depth.measured(x, y);
    for (int way = 0; way < 4 && own == 0; ++way) {
      const int dx = way == 1 ? 0 : 1, dy = way == 3 ? -1 : lesser(way, 1);
      const float one = depth.measured_at(x - dx, y - dy), other = depth.measured_at(x + dx, y + dy);
      if (on_one_surface(one, other, depth.pinhole.fx / 2)) own = (one + other) / 2;
    }
    metres(x, y) = own > farthest || (mask.data != nullptr && mask(x, y) != 0) ? 0 : own;
  }
};

VOXSCOPE_HD float luma_of(Vec3f colour) { return dot(colour, {0.3F, 0.59F, 0.11F}); }

struct ReadFrame {
  PointColours frame;
  float voxels_per_metre;
  DeviceView<Sight> sights;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Patch patch = frame.depth.patch_at(x, y);
    const float depth = patch.centre.z * voxels_per_metre;
    if (!patch.exists()) {
      sights(x, y) = {};
      return;
    }
    const Vec3f normal = cross(patch.across * voxels_per_metre, patch.down * voxels_per_metre);
    const float slant = fabsf(dot(normal, patch.centre)) / (length(normal) * patch.centre.z);
    const Rgba colour = frame(x, y);
    sights(x, y) = {depth, luma_of(to_unit(colour)), greater(slant, 0.2F), colour};
  }
};

/// Averages a square of pixels, if most of them see something and no edge runs through it.
struct ReduceSights {
  SightImage from;
  int step;
  DeviceView<Sight> to;

  VOXSCOPE_HD void operator()(int x, int y) const {
    Range<float> depths{INFINITY, 0};
    float depth = 0, luma = 0, count = 0;
    for (int index = 0; index < step * step; ++index) {
      const Sight sight = from.pixels(x * step + index % step, y * step + index / step);
      if (sight.depth == 0) continue;
      depths = {lesser(depths.low, sight.depth), greater(depths.high, sight.depth)};
      depth += sight.depth, luma += sight.luma, ++count;
    }
    const auto side = static_cast<float>(step);
    const bool is_whole =
        2 * count > side * side && on_one_surface(depths.low, depths.high, from.pinhole.fx / side);
    to(x, y) = is_whole ? Sight{depth / count, luma / count} : Sight{};
  }
};

/// Finds the field's surface along each pixel's ray, near the frame's own depth there.
struct PredictSight {
  Field field;
  Pose pose;
  SightImage frame;
  float doubt;  ///< How far from it to look, as a share of that depth.
  DeviceView<Sight> sights;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const float own = frame.pixels(x, y).depth;
    sights(x, y) = own > 0 ? along(pose.turned(frame.ray(x, y)), own) : Sight{};
  }

  VOXSCOPE_HD Sight along(Vec3f ray, float own) const {
    constexpr float kBlindStep = 2.5F, kNear = 1.5F;
    const float reach = 4 + doubt * own;
    const float per_voxel = 1 / length(ray);
    FieldReader reader(field);
    float depth = greater(own - reach, 1);
    // The count bounds the loop whatever the numbers are.
    for (int step = 0; step < 256 && depth < own + reach; ++step) {
      const Vec3f at = pose.position + ray * depth;
      if (!BrickMap::reaches(at)) break;
      const FieldVoxel voxel = reader.voxel(floored(at));
      if (voxel.weight > 0 && fabsf(voxel.distance()) < kNear) {
        if (const Sight found = refined(reader, ray, depth); found.depth > 0) return found;
      }
      depth += per_voxel * (voxel.weight > 0 ? greater(voxel.distance(), kNear) : kBlindStep);
    }
    return {};
  }

  /// Newton's method.
  VOXSCOPE_HD Sight refined(FieldReader& reader, Vec3f ray, float depth) const {
    for (int step = 0; step < 4; ++step) {
      const FieldSample sample = reader.sample(pose.position + ray * depth);
      const float fall = -dot(sample.gradient, ray);
      if (!sample.is_known || !(fall > 0.1F)) break;
      const float rest = clamped(sample.distance / fall, -3.0F, 3.0F);
      depth += rest;
      if (fabsf(rest) < 0.15F) return {depth, luma_of(sample.colour)};
    }
    return {};
  }
};

}  // namespace voxscope
