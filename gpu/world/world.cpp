#include "gpu/world/world.hpp"

#include "gpu/world/fusion.hpp"

namespace voxscope {
namespace {

Pose scaled(Pose pose, float scale) {
  pose.position = pose.position * scale;
  return pose;
}

}  // namespace

SightImage World::read(const PointColours& depth, DeviceView<const u32> mask) {
  scan_.has_colours = depth.depth.has_colours;
  sights_.resize(depth.depth.measured.extent);
  for_each(device_, kernels::kWorldRead, sights_.extent(),
           ReadFrame{depth, mask, 1 / scan_.voxel_m, sights_.view()}, sights_.bytes());
  return {sights_.view(), depth.depth.pinhole};
}

std::optional<Pose> World::track(const SightImage& depth, Stamp frame) {
  const std::optional<Pose> found = tracked_.get(frame, [&] {
    return tracker_.track(bricks_.count() > 0 ? field() : Field{}, depth, scan_.has_colours);
  });
  return found ? std::optional(scaled(*found, scan_.voxel_m)) : std::nullopt;
}

void World::integrate(const SightImage& sights, const Pose& camera, std::size_t budget) {
  const Pose pose = scaled(camera, 1 / scan_.voxel_m);
  const Size3 claimers{divide_up(sights.pixels.extent.x, ClaimBand::kStep),
                       divide_up(sights.pixels.extent.y, ClaimBand::kStep)};
  scan_.report.is_full = !bricks_.claim(budget, [&](const BrickMap& map) {
    for_each(device_, kernels::kWorldClaim, claimers, ClaimBand{map, sights, pose});
  });
  const Field all = field();
  listed_.resize(Size3{static_cast<int>(all.map.capacity)});
  listed_rows_.clear();
  for_each(device_, kernels::kWorldFuse, {static_cast<int>(bricks_.count())},
           ListBricksInSight{all.map.places, sights, pose.inverse(), listed_.data(), listed_rows_.data()});
  for_each_row(device_, kernels::kWorldFuse, {listed_rows_.data(), bricks_.count() * BrickMap::kRows},
               FuseRow{all, listed_.data(), sights, pose.inverse()});
  scan_.report.bytes = bricks_.bytes();
  if (bricks_.count() > 0) ++scan_.report.fused_frames;
}

}  // namespace voxscope
