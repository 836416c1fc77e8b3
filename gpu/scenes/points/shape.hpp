#pragma once

#include "core/frames/volume.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/render/point_colours.hpp"
#include "gpu/voxels/brick_map.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kPointsScatter{"points.scatter", "scene", kTile};
}  // namespace kernels

/// Visits the voxels of a pixel's patch: first to claim their bricks, and then to fill them.
struct ScatterPatch {
  DepthMap depth;
  float voxels_per_metre, farthest;
  BrickMap map;
  bool fills;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Patch patch = depth.patch_at(x, y);
    if (!patch.exists() || patch.centre.z > farthest) return;
    const int across = parts_of(patch.across), down = parts_of(patch.down);
    for (int part = 0; part < across * down; ++part) {
      const auto share = [](int index, int parts) {
        return (static_cast<float>(index) + 0.5F) / static_cast<float>(parts) - 0.5F;
      };
      const Vec3f at = (patch.centre + patch.across * share(part % across, across) +
                        patch.down * share(part / across, down)) *
                       voxels_per_metre;
      if (BrickMap::reaches(at)) visit(floored(at));
    }
  }

 private:
  VOXSCOPE_HD int parts_of(Vec3f side) const {
    constexpr float kMostParts = 8;
    return static_cast<int>(clamped(ceilf(1.3F * length(side) * voxels_per_metre), 1.0F, kMostParts));
  }

  VOXSCOPE_HD void visit(Vec3i voxel) const {
    const Vec3i brick = shifted(voxel, BrickMap::kShift);
    if (!fills) return map.claim(brick);
    const int bit = BrickMap::index_of(voxel);
    if (const u32 slot = map.find(brick); slot != BrickMap::kNone)
      atomic_or(map.solid + slot * BrickMap::kMaskWords + bit / 32, 1U << (bit % 32));
  }
};

/// A level plane ruled in metres, in the scene's voxels.
struct MetricGrid {
  Vec3f centre;  ///< On the plane.
  Vec3f zero;    ///< The camera, through which lines run.
  float pitch, radius;
};

struct PointVoxels {
  Octree tree;
  SceneFrame frame;
  Vec3i origin;
  float voxel_m;
  PointColours colours;
  MetricGrid grid;

  /// A pixel that sees the voxel. At an edge, the one at its centre may see what lies behind.
  VOXSCOPE_HD Vec2i pixel_of(Vec3i voxel) const {
    const DepthMap& depth = colours.depth;
    const Vec3f centre = ((origin + voxel).as<float>() + thrice(0.5F)) * voxel_m;
    const Vec2f middle = depth.pinhole.project(centre);
    const Vec3f size = depth.measured.extent.vec().as<float>();
    const float reach = greater(0.6F * voxel_m * depth.pinhole.fx / centre.z, 1);
    Vec2i best;
    float least = INFINITY;
    for (int index = 0; index < 9 && least > 1.5F * voxel_m; ++index) {
      const Vec3f side = Vec3i{(index + 1) % 3 - 1, (index / 3 + 1) % 3 - 1, 0}.as<float>() * reach;
      const Vec2i at{static_cast<int>(clamped(middle.x + side.x + 0.5F, 0.0F, size.x - 1)),
                     static_cast<int>(clamped(middle.y + side.y + 0.5F, 0.0F, size.y - 1))};
      if (const float gap = fabsf(depth.measured(at.x, at.y) - centre.z); gap < least) least = gap, best = at;
    }
    return best;
  }

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    const Vec2i pixel = pixel_of(voxel);
    return colours(pixel.x, pixel.y);
  }
};

struct FindPixel {
  PointVoxels points;
  Vec3i voxel;
  Vec2i* pixel;

  VOXSCOPE_HD void operator()(int /*thread*/) const { *pixel = points.pixel_of(voxel); }
};

struct ListPoint {
  PointColours colours;
  DeviceView<Mesh::Vertex> vertices;

  VOXSCOPE_HD void operator()(int x, int y) const {
    vertices(x, y) = {colours.depth.patch_at(x, y).centre.as<double>(), colours(x, y)};
  }
};

}  // namespace voxscope
