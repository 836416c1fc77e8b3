#include "gpu/render/scene_queries.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "gpu/device/for_each.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kMostModelVoxels = std::size_t{1} << 28;

template <class Action>
void for_bits(u64 mask, const Action& action) {
  for (; mask != 0; mask &= mask - 1) action(std::countr_zero(mask));
}

std::vector<VoxelModel::Voxel> positions_in(Device& device, const Octree& tree, u32 leaf_count) {
  const auto bricks =
      download(device, DeviceView<const Brick>{tree.bricks, {static_cast<int>(tree.grid.count())}, 0});
  const auto leaves = download(device, DeviceView<const u64>{tree.leaves, {static_cast<int>(leaf_count)}, 0});
  std::size_t count = 0;
  for (const u64 leaf : leaves) count += std::popcount(leaf);
  if (count > kMostModelVoxels) {
    throw Error(
        fmt::format("the scene's {} voxels are past a model's limit of {}; raise the threshold or clip it",
                    count, kMostModelVoxels));
  }

  std::vector<VoxelModel::Voxel> voxels;
  voxels.reserve(count);
  for (std::size_t index = 0; index < bricks.size(); ++index) {
    const Vec3i corner = position_in(tree.grid, static_cast<int>(index)) * kBrickSide;
    u32 leaf = bricks[index].first_leaf;
    for_bits(bricks[index].leaves, [&](int leaf_bit) {
      for_bits(leaves[leaf++], [&](int bit) {
        const Vec3<u16> at = (corner + child_position(leaf_bit) * kLeafSide + child_position(bit)).as<u16>();
        voxels.push_back({at.x, at.y, at.z, {}});
      });
    });
  }
  return voxels;
}

/// Mirrors the model as the scene is shown, and turns it to the nearest whole quarters.
void stand_upright(VoxelModel& model, const SceneFrame& frame) {
  const std::array<int, 3> from = frame.upright_axes();
  const Vec3i size = frame.size.vec();
  model.size = {size[from[0]], size[from[1]], size[from[2]]};
  for (VoxelModel::Voxel& voxel : model.voxels) {
    const Vec3i stored{voxel.x, voxel.y, voxel.z};
    const auto along = [&](int axis) {
      const int source = from[axis];
      const bool backwards = frame.upright[axis][source] * frame.spacing[source] < 0;
      return static_cast<u16>(backwards ? size[source] - 1 - stored[source] : stored[source]);
    };
    voxel = {along(0), along(1), along(2), voxel.colour};
  }
}

}  // namespace

std::optional<ScenePick> pick_in(Device& device, const BuiltScene& scene, const RayCamera& camera,
                                 Vec2f position, Buffer<FirstHit>& scratch) {
  scratch.resize(Size3{1});
  scene.find_hit(device, camera, position, scratch.view());
  const std::optional<Vec3i> voxel = download_one(device, scratch.data()).voxel();
  if (!voxel) return std::nullopt;
  ScenePick pick{.voxel = *voxel};
  scene.describe(pick);
  return pick;
}

VoxelModel model_of(Device& device, const BuiltScene& scene) {
  const SceneFrame& frame = scene.report.frame;
  VoxelModel model{frame.size, positions_in(device, scene.tree, scene.demands.front().wanted->value())};
  if (model.voxels.empty()) return model;

  const auto host = packed(model.voxels.data(), {static_cast<int>(model.voxels.size())});
  Buffer<VoxelModel::Voxel> voxels(device);
  upload(device, voxels, host);
  scene.paint(voxels.view());
  copy(device, host, voxels.view());
  device.synchronise();
  stand_upright(model, frame);
  return model;
}

Volume brightness_of(const VoxelModel& model) {
  check_volume_size(model.size.x, model.size.y, model.size.z, VoxelType::U8, "the scene");
  Volume volume{.size = model.size, .data = std::vector<std::byte>(model.size.count())};
  for (const auto& [x, y, z, colour] : model.voxels) {
    volume.data[index_in(model.size, {x, y, z})] =
        static_cast<std::byte>(greater(1U, luma(colour.red, colour.green, colour.blue)));
  }
  return volume;
}

}  // namespace voxscope
