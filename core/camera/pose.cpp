#include "core/camera/pose.hpp"

#include <algorithm>

namespace voxscope {

Pose between(const Pose& from, const Pose& to, float part) {
  // A quaternion and its negative are the same rotation.
  const float sign = dot(from.axis, to.axis) + from.scalar * to.scalar < 0 ? -1 : 1;
  return Pose{mix(from.axis, to.axis * sign, part), std::lerp(from.scalar, to.scalar * sign, part),
              mix(from.position, to.position, part)}
      .renormalised();
}

std::optional<CameraPose> pose_at(std::span<const TimedPose> poses, double time_s) {
  constexpr double kNearSeconds = 0.05;
  constexpr double kLongestGapSeconds = 0.5;
  if (poses.empty()) return std::nullopt;
  const auto next = std::ranges::lower_bound(poses, time_s, {}, &TimedPose::time_s);
  const TimedPose& before = *(next == poses.begin() ? next : next - 1);
  const TimedPose& after = *(next == poses.end() ? next - 1 : next);
  const double gap = after.time_s - before.time_s;
  if (gap == 0 || gap > kLongestGapSeconds) {
    const TimedPose& nearer = time_s - before.time_s < after.time_s - time_s ? before : after;
    return std::abs(nearer.time_s - time_s) <= kNearSeconds ? std::optional(nearer.pose) : std::nullopt;
  }
  const double part = (time_s - before.time_s) / gap;
  return CameraPose{between(before.pose.rotation, after.pose.rotation, static_cast<float>(part)),
                    before.pose.position + (after.pose.position - before.pose.position) * part};
}

}  // namespace voxscope
