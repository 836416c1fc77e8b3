#include "gpu/world/world.hpp"

#include <cmath>

namespace voxscope {

SightImage World::read(PointColours image, DeviceView<const u32> mask, float farthest_m) {
  DepthMap& depth = image.depth;
  scan_.has_colours = depth.has_colours, scan_.camera = depth.pinhole, scan_.size = depth.measured.size();
  cleaned_.resize(depth.measured.extent);
  sights_.resize(depth.measured.extent);
  for_each(device_, kernels::kWorldRead, cleaned_.extent(),
           CleanDepth{depth, mask, farthest_m, cleaned_.view()}, 2 * cleaned_.bytes());
  depth.measured = cleaned_.view();
  for_each(device_, kernels::kWorldRead, sights_.extent(),
           ReadFrame{image, static_cast<float>(1 / scan_.voxel_m), sights_.view()}, sights_.bytes());
  return {sights_.view(), depth.pinhole};
}

std::optional<CameraPose> World::track(const SightImage& depth, Stamp frame) {
  const std::optional<Pose> found = tracked_.get(frame, [&] {
    return tracker_.track(bricks_.count() > 0 ? field() : Field{}, depth, scan_.has_colours);
  });
  return found ? std::optional(CameraPose::of(*found, scan_.origin, scan_.voxel_m)) : std::nullopt;
}

void World::accept(const SightImage& depth, const CameraPose& camera) {
  const Pose pose = camera.local(scan_.origin, scan_.voxel_m);
  if (bricks_.count() > 0 && BrickMap::reaches(pose.position)) tracker_.accept(depth, pose);
}

void World::integrate(const SightImage& depth, const CameraPose& camera, std::size_t budget) {
  WorldReport& report = scan_.report;
  const double voxel_m = scan_.voxel_m;
  if (bricks_.count() == 0) {
    const auto on_grid = [&](double metres) { return std::round(metres / voxel_m) * voxel_m; };
    scan_.origin = {on_grid(camera.position.x), on_grid(camera.position.y), on_grid(camera.position.z)};
  }
  const Vec3f place = camera.local(scan_.origin, voxel_m).position;
  if (!BrickMap::reaches(place)) {
    ++report.clipped_frames;
    return;
  }
  const Vec3i anchor = shifted(floored(place), BrickMap::kShift);
  const Pose pose = camera.local(scan_.origin + anchor.as<double>() * (BrickMap::kSide * voxel_m), voxel_m);
  const Size3 claimers{divide_up(depth.pixels.extent.x, ClaimBand::kStep),
                       divide_up(depth.pixels.extent.y, ClaimBand::kStep)};
  counts_.clear();
  report.is_full = !bricks_.claim(budget, [&](const BrickMap& map) {
    for_each(device_, kernels::kWorldClaim, claimers, ClaimBand{map, depth, pose, anchor, counts_.data()});
  });
  const Field all = field();
  listed_.resize(Size3{static_cast<int>(all.map.capacity)});
  for_each(device_, kernels::kWorldFuse, {static_cast<int>(bricks_.count())},
           ListBricksInSight{all.map.places, depth, pose.inverse(), anchor, listed_.data(), counts_.data(),
                             versions_.data(), ++version_});
  for_each_row(device_, kernels::kWorldFuse, {&counts_.data()->rows, bricks_.count() * BrickMap::kRows},
               FuseRow{all, listed_.data(), depth, pose.inverse(), anchor});
  report.bytes = bricks_.bytes();
  if (report.is_full) ++report.clipped_frames;
  if (bricks_.count() > 0) ++report.fused_frames;
}

}  // namespace voxscope
