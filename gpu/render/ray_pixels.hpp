#pragma once

#include <optional>

#include "core/base/view.hpp"
#include "core/frames/volume.hpp"
#include "core/settings/launch_shape.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/device/texture.hpp"
#include "gpu/render/lighting.hpp"
#include "gpu/render/marks.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kRaycast{"raycast", "raycast", {8, 16}};
}  // namespace kernels

/// The sum of a pixel's rays so far.
struct alignas(8) RaySum {
  u16 red, green, blue, rays;

  VOXSCOPE_HD Rgba mean() const {
    const float scale = rough_quotient(1, 255 * rays);
    return to_rgba({red * scale, green * scale, blue * scale});
  }
};

/// One ray for every pixel.
struct Pass {
  RayCamera camera;
  Vec2f offset;  ///< Within the pixel.
  Lighting light;
  Marks marks;
  bool is_first;
  DeviceView<RaySum> sums;
  DeviceView<Rgba> target;
  Sampler<Rgba> backdrop;  ///< Without texels if there is none.
};

/// A scene's `radiance` gives a ray's sRGB colour.
template <class Look>
struct RaycastPixel {
  Look look;
  Pass pass;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Ray ray{pass.camera.eye, pass.camera.direction(x + pass.offset.x, y + pass.offset.y)};
    const Rgba colour = to_rgba(radiance(look, ray, pass.light, pass.marks, background(x, y)));
    RaySum sum = pass.is_first ? RaySum{} : pass.sums(x, y);
    sum.red += colour.red, sum.green += colour.green, sum.blue += colour.blue, sum.rays += 1;
    pass.sums(x, y) = sum;
    pass.target(x, y) = sum.mean();
  }

  /// The backdrop, cropped to fill the picture. Else a soft pool of light, dithered so that it shows no
  /// bands.
  VOXSCOPE_HD Vec3f background(int x, int y) const {
    if (pass.backdrop.texels.data != nullptr) {
      const Vec3f own = pass.backdrop.texels.extent.vec().template as<float>();
      const Vec3f shown = pass.target.extent.vec().template as<float>();
      const float scale = lesser(own.x / shown.x, own.y / shown.y);
      return pass.backdrop(own.x / 2 + (x + pass.offset.x - shown.x / 2) * scale,
                           own.y / 2 + (y + pass.offset.y - shown.y / 2) * scale);
    }
    const float across = rough_quotient(x, pass.target.extent.x) - 0.5F;
    const float down = rough_quotient(y, pass.target.extent.y) - 0.4F;
    const float dither = static_cast<float>(((x ^ y) & 1) * 2 + (y & 1)) * (0.25F / 255);
    return mix({0.135F, 0.148F, 0.178F}, {0.055F, 0.06F, 0.075F}, 1.7F * (across * across + down * down)) +
           Vec3f{dither, dither, dither};
  }
};

/// Shows a finished picture again.
struct ResolvePixel {
  DeviceView<const RaySum> sums;
  DeviceView<Rgba> target;

  VOXSCOPE_HD void operator()(int x, int y) const { target(x, y) = sums(x, y).mean(); }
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
