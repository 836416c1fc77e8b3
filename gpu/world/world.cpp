#include "gpu/world/world.hpp"

#include "gpu/render/flat_view.hpp"
#include "gpu/world/fusion.hpp"

namespace voxscope {
namespace {

constexpr float kUsualVoxelMetres = 0.01F;

Pose scaled(Pose pose, float scale) {
  pose.position = pose.position * scale;
  return pose;
}

}  // namespace

World::World(Device& device, const CurrentFrame& frame)
    : device_(device),
      voxel_m_(frame.settings().voxel_size.value_or(kUsualVoxelMetres)),
      poses_(frame.assets().poses) {}

void World::take(CurrentFrame& frame) {
  if (frame.moment().stamp <= taken_) return;
  const PointColours points = point_colours(frame);
  sights_.resize(points.depth.measured.extent);
  const SightImage sights{sights_.view(), points.depth.pinhole};
  for_each(device_, kernels::kWorldRead, sights_.extent(), ReadFrame{points, 1 / voxel_m_, sights.pixels},
           sights_.bytes());
  const FrameSet& frames = frame.input().frames;
  const double time_s = frames.clock_s.value_or(frames.time_s);
  const std::optional<Pose> pose =
      located_.get(frame.moment().stamp, [&] { return locate(sights, time_s, points.depth.has_colours); });
  if (pose && bricks_.count() == 0)
    for (TimedPose& earlier : path_) earlier.pose = *pose;
  if (pose && !report_.is_paused)
    fuse(sights, scaled(*pose, 1 / voxel_m_),
         static_cast<std::size_t>(frame.settings().world.memory_mb) << 20);
  path_.push_back({time_s, pose.value_or(path_.empty() ? Pose{} : path_.back().pose)});
  report_.is_lost = !pose;
  if (!pose) ++report_.lost_frames;
  taken_ = frame.moment().stamp;
  stamp_ = new_stamp();
}

std::optional<Pose> World::locate(const SightImage& sights, double time_s, bool has_colours) {
  if (poses_) return pose_at(*poses_, time_s);
  const std::optional<Pose> found =
      tracker_.track(bricks_.count() > 0 ? field() : Field{}, sights, has_colours);
  return found ? std::optional(scaled(*found, voxel_m_)) : std::nullopt;
}

void World::fuse(const SightImage& sights, const Pose& pose, std::size_t budget) {
  const Size3 claimers{divide_up(sights.pixels.extent.x, ClaimBand::kStep),
                       divide_up(sights.pixels.extent.y, ClaimBand::kStep)};
  report_.is_full = !bricks_.claim(budget, [&](const BrickMap& map) {
    for_each(device_, kernels::kWorldClaim, claimers, ClaimBand{map, sights, pose});
  });
  const Field all = field();
  listed_.resize(Size3{static_cast<int>(all.map.capacity)});
  listed_rows_.clear();
  for_each(device_, kernels::kWorldFuse, {static_cast<int>(bricks_.count())},
           ListBricksInSight{all.map.places, sights, pose.inverse(), listed_.data(), listed_rows_.data()});
  for_each_row(device_, kernels::kWorldFuse, {listed_rows_.data(), bricks_.count() * BrickMap::kRows},
               FuseRow{all, listed_.data(), sights, pose.inverse()});
  report_.bytes = bricks_.bytes();
  if (bricks_.count() > 0) ++report_.fused_frames;
}

}  // namespace voxscope
