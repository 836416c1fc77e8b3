#include "gpu/world/scanning.hpp"

#include <algorithm>

#include "gpu/render/flat_view.hpp"

namespace voxscope {

void scan_frame(World& world, CurrentFrame& frame) {
  Scan& scan = world.scan();
  const auto& [frames, moment] = std::tie(frame.input().frames, frame.input().moment);
  if (moment.stamp <= scan.taken) return;
  if (scan.report.fused_frames == 0) scan.voxel_m = frame.settings().voxel_size.value_or(0.01F);
  const SightImage depth = world.read(point_colours(frame));
  const double time_s = frames.clock_s.value_or(frames.time_s);
  const auto& known = frame.assets().poses;
  const auto pose =
      known ? pose_at(*known, time_s) : (frames.pose ? frames.pose : world.track(depth, moment.stamp));
  if (pose && !scan.report.is_paused)
    world.integrate(depth, *pose, static_cast<std::size_t>(frame.settings().world.memory_mb) << 20);
  // A file that loops or steps back shows the same times again.
  const auto later = moment.reach > 0 ? std::ranges::lower_bound(scan.path, time_s, {}, &TimedPose::time_s)
                                      : scan.path.end();
  if (pose && (later == scan.path.end() || later->time_s != time_s)) scan.path.insert(later, {time_s, *pose});
  scan.report.is_lost = !pose;
  if (!pose) ++scan.report.lost_frames;
  scan.taken = moment.stamp;
}

}  // namespace voxscope
