#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/HDDA.h>
#include <nanovdb/util/Ray.h>

#include "bench/peers/nanovdb.hpp"
#include "gpu/device/launch.cuh"
#include "gpu/render/ray_pixels.hpp"

namespace voxscope::bench {
namespace {

/// Drives the HDDA class directly, since NanoVDB's own firstActive() steps over thin surfaces.
struct NanoVdbFirstHit {
  const nanovdb::FloatGrid* grid;
  RayCamera camera;
  DeviceView<FirstHit> hits;

  __device__ FirstHit first_hit(Vec3f direction) const {
    constexpr float kNudge = 2e-4F;  // Past a cell's face, so that rounding finds the cell beyond.
    nanovdb::Ray<float> ray({camera.eye.x, camera.eye.y, camera.eye.z},
                            {direction.x, direction.y, direction.z});
    const nanovdb::CoordBBox box = grid->indexBBox();
    if (!ray.clip(
            nanovdb::BBox<nanovdb::Vec3f>(box.min().asVec3s(), (box.max() + nanovdb::Coord(1)).asVec3s())))
      return {};
    const auto accessor = grid->getAccessor();
    const auto cell_after = [&](float t) { return nanovdb::RoundDown<nanovdb::Coord>(ray(t + kNudge)); };
    nanovdb::Coord at = cell_after(ray.t0());
    nanovdb::HDDA<nanovdb::Ray<float>> walk;
    walk.init(ray, lesser(ray.t0() + kNudge, ray.t1()), ray.t1(), static_cast<int>(accessor.getDim(at, ray)));
    while (walk.dim() > 1 || !accessor.isActive(at)) {
      if (!walk.step()) return {};
      // The walk's own cell decides, since rounding could put the point in the one before.
      at = cell_after(walk.time());
      at.maxComponent(walk.voxel()).minComponent(walk.voxel().offsetBy(walk.dim() - 1));
      const auto side = static_cast<int>(accessor.getDim(at, ray));
      if (side != walk.dim()) walk.init(ray, lesser(walk.time() + kNudge, ray.t1()), ray.t1(), side);
    }
    return {static_cast<u16>(at[0]), static_cast<u16>(at[1]), static_cast<u16>(at[2]), 1};
  }

  __device__ void operator()(int x, int y) const {
    hits(x, y) = first_hit(normalised(camera.direction(x + 0.5F, y + 0.5F)));
  }
};

__global__ void nanovdb_kernel(const __grid_constant__ NanoVdbFirstHit job) {
  const Vec3i at = thread_position();
  if (job.hits.extent.contains(at)) job(at.x, at.y);
}

}  // namespace

void nanovdb_first_hits(Device& device, const std::byte* grid, const RayCamera& camera,
                        DeviceView<FirstHit> hits) {
  launch(device, kernels::kRaycast, nanovdb_kernel, {.threads = hits.extent},
         {reinterpret_cast<const nanovdb::FloatGrid*>(grid), camera, hits});
}

}  // namespace voxscope::bench
