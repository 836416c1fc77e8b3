// Between the device's TSDF and the host's blocks. Each brick makes sense alone, so blocks may differ in age.

#include <bit>

#include "gpu/world/world.hpp"

namespace voxscope {

static_assert(BrickBlock::kVoxelsPerBrick == BrickMap::kVoxels);

World::World(Device& device, Scan scan)
    : device_(device),
      scan_(std::move(scan)),
      tracker_(device, scan_.keyframes,
               scan_.keyframes.empty() || scan_.path.empty()
                   ? Pose{}
                   : scan_.path.back().pose.local(scan_.origin, scan_.voxel_m)),
      copied_versions_(scan_.blocks.size()) {
  versions_.clear();
  if (scan_.blocks.empty()) return;
  std::vector<Vec3i> places;
  std::vector<u32> solid;
  for (const auto& block : scan_.blocks) {
    places.insert(places.end(), block->places.begin(), block->places.end());
    for (std::size_t index = 0; index < block->voxels.size(); ++index) {
      if (index % 32 == 0) solid.push_back(0);
      if (std::bit_cast<FieldVoxel>(block->voxels[index]).is_solid()) solid.back() |= 1U << index % 32;
    }
  }
  bricks_.restore(places, solid);
  for (int first = 0; const auto& block : scan_.blocks) {
    const auto rows =
        bricks_.values().crop({0, first, BrickMap::kVoxels, static_cast<int>(block->places.size())});
    copy(device_, rows, packed(block->voxels.data(), rows.extent));
    first += rows.extent.y;
  }
  device_.synchronise();
  scan_.report.bytes = bricks_.bytes();
}

void World::back_up(bool all) {
  if (copied_version_ == version_) return;
  const u32 blocks = divide_up(bricks_.count(), BrickBlock::kBricks);
  const std::vector<u32> versions =
      download(device_, versions_.view().crop({0, 0, static_cast<int>(blocks), 1}));
  copied_versions_.resize(blocks);
  const auto renew = [&](u32 index) {
    back_up_block(index);
    copied_versions_[index] = versions[index];
  };
  const auto known = static_cast<u32>(scan_.blocks.size());
  const u32 copied = known == 0 ? 0 : (known - 1) * BrickBlock::kBricks + scan_.blocks.back()->places.size();
  for (u32 index = copied / BrickBlock::kBricks; index < blocks && copied < bricks_.count(); ++index)
    renew(index);

  u32 stale = 0;
  for (u32 index = 0; index < blocks; ++index) stale += versions[index] != copied_versions_[index] ? 1 : 0;
  // A round takes about half a second of a camera's frames.
  constexpr u32 kLeastShare = 4, kCallsPerRound = 16;
  const u32 left = all ? 0 : stale - lesser(stale, greater(kLeastShare, stale / kCallsPerRound));
  for (; stale > left; next_block_ = (next_block_ + 1) % blocks)
    if (versions[next_block_] != copied_versions_[next_block_]) renew(next_block_), --stale;
  if (left == 0) copied_version_ = version_;
}

void World::back_up_block(u32 index) {
  const auto first = static_cast<int>(index * BrickBlock::kBricks);
  const auto count = static_cast<int>(lesser<u32>(bricks_.count() - first, BrickBlock::kBricks));
  auto block = std::make_shared<const BrickBlock>(BrickBlock{
      download(device_, DeviceView<Vec3i>{bricks_.map().places + first, {count}, count * sizeof(Vec3i)}),
      download(device_, bricks_.values().crop({0, first, BrickMap::kVoxels, count}))});
  if (index == scan_.blocks.size()) scan_.blocks.emplace_back();
  scan_.blocks[index] = std::move(block);
}

}  // namespace voxscope
