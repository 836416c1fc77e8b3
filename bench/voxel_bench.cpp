#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "bench/benchmarks.hpp"
#include "bench/gpu_timer.hpp"
#include "bench/peers/nanovdb.hpp"
#include "gpu/reference/lone_scene.hpp"
#include "gpu/render/raycaster.hpp"
#include "gpu/render/scene_queries.hpp"

namespace voxscope::bench {
namespace {

/// A scene, its camera, and its voxels by the plain definition.
struct Case {
  std::string name;
  Vec3f eye, target;
  Settings settings;
  Input input;
  bool times_build;
  naive::IsSolid is_solid;
  std::function<Rgba(Vec3i)> colour;  ///< Null: not checked.
};

bool is_exactly(const VoxelModel& model, const Case& scene) {
  std::atomic<std::size_t> solid = 0;
  parallel_ranges(model.size.y * model.size.z, 64, [&](int begin, int end) {
    std::size_t count = 0;
    for (int row = begin; row < end; ++row) {
      for (int x = 0; x < model.size.x; ++x)
        count += scene.is_solid({x, row % model.size.y, row / model.size.y}) ? 1 : 0;
    }
    solid += count;
  });
  return solid == model.voxels.size() &&
         std::ranges::all_of(model.voxels, [&](const VoxelModel::Voxel& voxel) {
           const Vec3i at{voxel.x, voxel.y, voxel.z};
           return scene.is_solid(at) && voxel.colour == scene.colour(at);
         });
}

/// Checks every seventh ray. Up to 0.02% may differ, where a float and a double graze an edge differently.
Result checked_rays(const std::string& name, double time, const HostImage<FirstHit>& hits, Size3 size,
                    const Case& scene, const RayCamera& camera) {
  constexpr int kStride = 7;
  const int rays = static_cast<int>(hits.pixels.size()) / kStride;
  std::atomic<int> wrong = 0;
  parallel_ranges(rays, 256, [&](int begin, int end) {
    for (int index = begin * kStride; index < end * kStride; index += kStride) {
      if (hits.pixels[index].voxel() !=
          naive::first_hit(size, scene.is_solid, camera, {index % hits.size.width, index / hits.size.width}))
        ++wrong;
    }
  });
  const auto found = std::ranges::count(hits.pixels, 1, &FirstHit::found);
  return {name, time, wrong <= rays / 5000,
          fmt::format("{:.1f}% hit, {:.4f}% differ",
                      100.0 * static_cast<double>(found) / static_cast<double>(hits.pixels.size()),
                      100.0 * wrong / rays)};
}

void bench_scene(Results& results, Device& device, const Case& scene) {
  const std::string build_name = "build/" + scene.name;
  const std::string ray_name = "raycast/" + scene.name;
  const bool times_build = scene.times_build && results.wants(build_name);
  if (!times_build && !results.wants(ray_name)) return;
  LoneScene lone(device, scene.settings, scene.input);
  const BuiltScene& built = lone.finished();

  if (times_build) {
    const double time = gpu_median_us(results, device, [&] { lone.rebuild(); });
    const VoxelModel model = model_of(device, built);
    results.add({build_name, time, is_exactly(model, scene), fmt::format("{} voxels", model.voxels.size())});
  }
  if (!results.wants(ray_name)) return;

  const Octree tree = built.tree;
  const RayCamera camera = look_at(scene.eye, scene.target, {0, 0, 1}, 40, k1080p);
  Buffer<FirstHit> hits(device, extent_of(k1080p));
  const auto time_rays = [&](const std::string& name, const std::function<void()>& cast) {
    const double time = gpu_median_us(results, device, cast);
    results.add(checked_rays(name, time, download_image(device, hits.view()), tree.size, scene, camera));
  };
  time_rays(ray_name, [&] { find_first_hits(device, tree, camera, hits.view()); });
  if constexpr (kHasNanoVdb) {
    if (!results.peers) return;
    const std::vector<std::byte> bytes = nanovdb_grid(model_of(device, built));
    Buffer<std::byte> grid(device);
    upload(device, grid, packed(bytes.data(), {static_cast<int>(bytes.size())}));
    time_rays("peer/nanovdb/" + ray_name,
              [&] { nanovdb_first_hits(device, grid.data(), camera, hits.view()); });
  }
}

}  // namespace

void bench_voxels(Results& results, Device& device, const Inputs& inputs) {
  const HostImage<Bgr>& image = inputs.colour;
  const auto opaque = [](Vec3i rgb) {
    return Rgba{static_cast<u8>(rgb.x), static_cast<u8>(rgb.y), static_cast<u8>(rgb.z), 255};
  };

  const auto heights = patterns::draw<int>(
      k1080p, [&](int x, int y) { return luma(image(x, y)[2], image(x, y)[1], image(x, y)[0]); });
  bench_scene(results, device,
              {"relief",
               {760, -430, 1130},
               {960, 470, 100},
               {.relief = {.depth = 100.0F * 255 / k1080p.width, .soften = 0}},
               patterns::input_of(image),
               true,
               [&](Vec3i at) { return naive::in_relief(heights, at); },
               [&](Vec3i at) { return opaque(rgb_of(image(at.x, k1080p.height - 1 - at.y))); }});

  constexpr Size3 kCube{256, 256, 256};
  std::vector<bool> present(kCube.count());
  for (const Bgr pixel : image.pixels) present[index_in(kCube, rgb_of(pixel))] = true;
  bench_scene(results, device,
              {"colours",
               {320, -110, 190},
               {122, 128, 112},
               {.view = View::Colours, .colours = {.bins = 256}},
               patterns::input_of(image),
               true,
               [&](Vec3i at) -> bool { return present[index_in(kCube, at)]; },
               opaque});

  if (!results.wants("raycast/menger")) return;
  bench_scene(results, device,
              {"menger",
               {1010, -410, 850},
               {364, 364, 420},
               {.view = View::Volume},
               patterns::input_of(patterns::volume_of({729, 729, 729}, naive::in_menger_sponge)),
               false,
               naive::in_menger_sponge,
               nullptr});
}

}  // namespace voxscope::bench
