#pragma once

#include "core/results/scan.hpp"
#include "gpu/world/sight.hpp"

// Integrates a frame into the TSDF. All lengths are in voxels. Poses count from an `anchor`, a brick by the
// camera, so that floats stay exact.

namespace voxscope {

namespace kernels {
inline const NamedKernel kWorldClaim{"world.claim", "world", kTile};
inline const NamedKernel kWorldFuse{"world.fuse", "world", kLine};
}  // namespace kernels

/// How far from a surface the field is kept. It widens with a sensor's noise, so by the square of the depth.
VOXSCOPE_HD float band_at(float depth) { return clamped(5e-5F * depth * depth, 3.0F, 8.0F); }

/// What the kernels of one frame count. It starts as zeros.
struct FusionCounts {
  static constexpr float kUsualFarthest = 800;

  u32 farthest;  ///< Of the readings beyond the usual, which spares most frames the atomics.
  u32 rows;      ///< Of the listed bricks' voxels.
};

/// Claims the bricks around the readings of a few pixels.
struct ClaimBand {
  static constexpr int kStep = 2;

  BrickMap map;
  SightImage frame;
  Pose pose;
  Vec3i anchor;
  FusionCounts* counts;

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr float kSpacing = BrickMap::kSide / 2.0F, kMostParts = 64;
    const Sight own = frame.pixels(x * kStep, y * kStep);
    if (own.depth == 0) return;
    if (own.depth > FusionCounts::kUsualFarthest)
      raise_to(&counts->farthest, static_cast<u32>(lesser(own.depth, BrickMap::kReach)));
    const float parts =
        lesser(ceilf(kStep * own.depth / (frame.pinhole.fx * own.slant * kSpacing)), kMostParts);
    if (!(parts > 1)) return claim(frame.ray(x * kStep, y * kStep), own.depth);
    // These pixels span many bricks.
    const auto side = static_cast<int>(parts);
    for (int part = 0; part < side * side && atomic_read(&map.census->has_overflowed) == 0; ++part) {
      const Vec3f within = (Vec3i{part % side, part / side, 0}.as<float>() + thrice(0.5F)) * (1 / parts);
      const Vec3f pixel = (Vec3i{x, y, 0}.as<float>() + within - thrice(0.5F)) * kStep;
      if (const float depth = frame.at({pixel.x, pixel.y}).depth; depth > 0)
        claim(frame.pinhole.ray(pixel.x, pixel.y), depth);
    }
  }

  VOXSCOPE_HD void claim(Vec3f own_ray, float depth) const {
    const Vec3f ray = pose.turned(own_ray);
    for (int part = -2; part <= 2; ++part) {
      const Vec3f at = pose.position + ray * (depth + band_at(depth) * static_cast<float>(part) / 2);
      if (BrickMap::reaches(at)) map.claim(anchor + shifted(floored(at), BrickMap::kShift));
    }
  }
};

/// Lists the bricks that may be in the picture.
struct ListBricksInSight {
  const Vec3i* places;
  SightImage frame;
  Pose to_camera;
  Vec3i anchor;
  u32* slots;
  FusionCounts* counts;
  u32* versions;  ///< Of each BrickBlock.
  u32 version;

  VOXSCOPE_HD void operator()(int slot) const {
    constexpr float kRadius = 7;
    const Vec3f centre = to_camera(((places[slot] - anchor).as<float>() + thrice(0.5F)) * BrickMap::kSide);
    if (centre.z < 1 ||
        centre.z > 1.1F * greater(static_cast<float>(counts->farthest), FusionCounts::kUsualFarthest))
      return;
    const Vec2f pixel = frame.pinhole.project(centre);
    const float margin = 1.5F * kRadius * frame.pinhole.fx / centre.z;
    const Vec3f size = frame.pixels.extent.vec().as<float>();
    if (pixel.x < -margin || pixel.y < -margin || pixel.x > size.x + margin || pixel.y > size.y + margin)
      return;
    slots[atomic_add(&counts->rows, u32{BrickMap::kRows}) / BrickMap::kRows] = slot;
    atomic_write(versions + slot / BrickBlock::kBricks, version);
  }
};

/// Averages the frame into one row of a listed brick, and marks the voxels that the surface runs through.
struct FuseRow {
  Field field;
  const u32* slots;
  SightImage frame;
  Pose to_camera;
  Vec3i anchor;

  VOXSCOPE_HD void operator()(u32 listed) const {
    const u32 slot = slots[listed / BrickMap::kRows];
    const int row = static_cast<int>(listed % BrickMap::kRows);
    const Vec3i first =
        (field.map.places[slot] - anchor) * BrickMap::kSide + BrickMap::offset_of(row * BrickMap::kSide);
    const Vec3f start = to_camera(first.as<float>() + thrice(0.5F));
    const Vec3f step = to_camera.turned({1, 0, 0});
    FieldVoxel* const voxels = field.brick(slot) + row * BrickMap::kSide;
    u32 solid = 0;
    VOXSCOPE_UNROLL
    for (int x = 0; x < BrickMap::kSide; ++x) {
      FieldVoxel voxel = voxels[x];
      if (update(voxel, start + step * static_cast<float>(x))) voxels[x] = voxel;
      if (voxel.is_solid()) solid |= 1U << x;
    }
    reinterpret_cast<u8*>(field.map.solid)[slot * BrickMap::kRows + row] = solid;
  }

  VOXSCOPE_HD bool update(FieldVoxel& voxel, Vec3f point) const {
    // A frame weighs up to kBestWeight. Totals are limited, so that what has moved away fades.
    constexpr float kBestWeight = 32, kMostWeight = 2048, kBestDepth = 100, kLeastColourShare = 1.0F / 16;
    if (!(point.z > 1)) return false;
    const Sight sight = frame.at(frame.pinhole.project(point));
    const float band = band_at(sight.depth);
    const float ahead = sight.depth - point.z;
    if (sight.depth == 0 || ahead * greater(sight.slant, 0.5F) < -band) return false;
    const float nearness = lesser(kBestDepth / sight.depth, 1);
    const float weight = ceilf(kBestWeight * nearness * nearness * lesser(sight.slant, 1));
    const float total = weight + static_cast<float>(voxel.weight);
    const float distance = lesser(ahead * sight.slant, band);
    voxel.stored_distance = static_cast<std::int16_t>(
        rintf((voxel.distance() + (distance - voxel.distance()) * weight / total) * FieldVoxel::kPerVoxel));
    voxel.weight = static_cast<u16>(lesser(total, kMostWeight));
    if (distance < band) {
      const float share =
          voxel.stored_colour == 0 ? 1 : greater(weight / total, kLeastColourShare * weight / kBestWeight);
      voxel.set_colour(mix(voxel.colour(), to_unit(sight.colour), share));
    }
    return true;
  }
};

}  // namespace voxscope
