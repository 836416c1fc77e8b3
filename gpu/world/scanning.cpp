#include "gpu/world/scanning.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "gpu/render/flat_view.hpp"

namespace voxscope {
namespace {

/// 1 cm suits a room. The tracker needs what it sees to lie some 50 to 800 voxels away.
double suited_voxel_m(CurrentFrame& frame) {
  constexpr double kUsual = 0.01;
  if (const std::optional<float> chosen = frame.settings().voxel_size) return as_written(*chosen);
  const double depth = frame.depth_survey().median_depth;
  if (depth == 0 || Range<double>{50 * kUsual, 800 * kUsual}.contains(depth)) return kUsual;
  return greater(round_step(depth / (depth < 1 ? 100 : 400)), 1e-4);
}

/// Below a few pixels of disparity, a pair's distances are mostly error.
float farthest_reading(const CameraModel& camera, bool is_pair, double voxel_m) {
  return is_pair ? greater(camera.pinhole.fx * camera.baseline_m / 4, static_cast<float>(800 * voxel_m))
                 : INFINITY;
}

}  // namespace

void scan_frame(World& world, CurrentFrame& frame) {
  Scan& scan = world.scan();
  const auto& [frames, moment] = std::tie(frame.input().frames, frame.input().moment);
  if (moment.stamp <= scan.taken) return;
  if (world.bricks().count() == 0) scan.voxel_m = suited_voxel_m(frame);
  scan.is_approximate = frame.camera().is_assumed;
  const SightImage depth =
      world.read(point_colours(frame), {},
                 farthest_reading(frame.camera(), static_cast<bool>(frames.right), scan.voxel_m));
  const double time_s = frames.clock_s.value_or(frames.time_s);
  const auto& known = frame.assets().poses;
  const auto pose =
      known ? pose_at(*known, time_s) : (frames.pose ? frames.pose : world.track(depth, moment.stamp));
  if (pose && !scan.report.is_paused)
    world.integrate(depth, *pose, static_cast<std::size_t>(frame.settings().world.memory_mb) << 20);
  if (pose && (known || frames.pose)) world.accept(depth, *pose);
  // A file that loops or steps back shows the same times again.
  const auto later = moment.reach > 0
                         ? std::ranges::lower_bound(scan.path.begin() + static_cast<i64>(scan.earlier_poses),
                                                    scan.path.end(), time_s, {}, &TimedPose::time_s)
                         : scan.path.end();
  if (pose && (later == scan.path.end() || later->time_s != time_s)) scan.path.insert(later, {time_s, *pose});
  scan.report.is_lost = !pose;
  if (!pose) ++scan.report.lost_frames;
  scan.taken = moment.stamp;
}

}  // namespace voxscope
