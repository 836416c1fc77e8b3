#pragma once

#include <optional>

#include "core/base/view.hpp"
#include "core/frames/volume.hpp"
#include "core/settings/launch_shape.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/render/finish.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kRaycast{"raycast", "raycast", {8, 16}, {}, Duty::Filler};
}  // namespace kernels

/// One sample of every pixel.
struct Pass {
  RayCamera camera;
  Vec2f offset;     ///< Within the pixel.
  Sightline sight;  ///< All but the ray.
  Lighting light;
  Finish finish;
  Film film;
};

template <class Scene>
struct RaycastPixel {
  static constexpr bool kIsLean = true;
  Scene scene;
  Pass pass;

  VOXSCOPE_HD void operator()(int x, int y) const {
    Sightline ray = pass.sight;
    ray.origin = pass.camera.eye;
    ray.direction = pass.camera.direction(x + pass.offset.x, y + pass.offset.y);
    const Surface surface = surface_along(scene, ray);
    pass.film.add(x, y,
                  surface.solid != nullptr
                      ? surface.veil.over({pass.finish.light_from(surface, pass.light, x, y), 1})
                      : surface.veil);
  }
};

/// A ray's first voxel, with no shading.
struct alignas(8) FirstHit {
  u16 x, y, z, found;

  VOXSCOPE_HD static FirstHit of(const Hit& hit) {
    const Vec3<u16> voxel = hit.voxel.as<u16>();
    return {voxel.x, voxel.y, voxel.z, hit.found()};
  }
  std::optional<Vec3i> voxel() const { return found != 0 ? std::optional(Vec3i{x, y, z}) : std::nullopt; }
};

struct FindFirstHit {
  Octree tree;
  RayCamera camera;
  Vec2f offset;
  DeviceView<FirstHit> hits;

  VOXSCOPE_HD void operator()(int x, int y) const {
    hits(x, y) = FirstHit::of(trace(tree, {camera.eye, camera.direction(x + offset.x, y + offset.y)}));
  }
};

template <class Voxels>
struct PaintVoxel {
  Voxels scene;
  VoxelModel::Voxel* voxels;

  VOXSCOPE_HD void operator()(int index) const {
    voxels[index].colour = scene.colour_of({voxels[index].x, voxels[index].y, voxels[index].z});
  }
};

}  // namespace voxscope
