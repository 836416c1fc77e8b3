#include <algorithm>

#include "gpu/scenes/figures/bodies/posture.hpp"

// The pose network always gives a whole pose. This decides how much of it to believe.

namespace voxscope::bodies {
namespace {

class LimbJudge {
 public:
  LimbJudge(Posture& now, const Posture* before, std::span<const Landmark> pose, float seconds)
      : now_(now), before_(before), pose_(pose), seconds_(seconds) {}

  void run() {
    judge();
    for (int side = 0; side < 2; ++side) hold_lost_arm(side);
  }

 private:
  bool is_in_frame(int point) const {
    const Vec3f at = now_.joints[point];
    // The network draws joints that are just below the frame up to its edge.
    return at.x >= 0 && at.x < now_.width && at.y >= 0.03F * now_.metre && at.y < now_.height;
  }

  Posture::Limb judged(const Posture::Limb* earlier, float sureness) const {
    const bool is_wanted = sureness > (earlier != nullptr && earlier->is_wanted ? 0.3F : 0.55F);
    const float goal = is_wanted ? 1 : 0;
    return {is_wanted, earlier != nullptr ? dragged(goal, earlier->presence, seconds_ / kEaseSeconds) : goal};
  }

  /// How far the picture bears a joint out.
  float seen(int point) const { return is_in_frame(point) ? ramp(now_.visibility[point], 0.4F, 0.9F) : 0; }

  /// From 1 on, the trunk may well hide a joint that is really there.
  float behind(int point) const {
    return (now_.middle(joint::kLeftShoulder).z - now_.joints[point].z) / (0.15F * now_.metre);
  }
  float seen_or_hidden(int point) const {
    return greater(seen(point),
                   is_in_frame(point) ? behind(point) * ramp(now_.from_spine(point), 0.32F, 0.2F) : 0);
  }

  /// The pose network invents raised arms where it sees none. It is then less sure, and no hand is found
  /// there.
  float belief_in_arm(int side) const {
    using namespace joint;
    constexpr float kMemorySeconds = 1.5F;
    const Posture::Hand& hand = now_.hands.at(side);
    const Vec3f chest = now_.middle(kLeftShoulder), wrist = now_.joints[kLeftWrist + side];
    const Vec3f down = direction_or(flat(now_.middle(kLeftHip) - chest), {0, -1, 0});
    const bool is_raised = dot(wrist - now_.joints[kLeftShoulder + side], down) < 0.3F * now_.metre &&
                           is_in_frame(kLeftWrist + side) && behind(kLeftWrist + side) < 0.5F;
    return is_raised && !(hand.was_found && hand.lost_s < kMemorySeconds)
               ? ramp(pose_[kLeftWrist + side].visibility, 0.94F, 0.99F)
               : 1;
  }

  void judge() {
    using namespace joint;
    for (int side = 0; side < 2; ++side) {
      const float palm = greater(seen_or_hidden(kLeftWrist + side), now_.hands.at(side).trust);
      now_.palms.at(side) = judged(before_ != nullptr ? &before_->palms.at(side) : nullptr, palm);
      now_.arms.at(side) = judged(before_ != nullptr ? &before_->arms.at(side) : nullptr,
                                  belief_in_arm(side) * greater(seen_or_hidden(kLeftElbow + side), palm));
    }
    // The network is less sure of legs, most of all from above.
    float legs = 0;
    for (int point = kLeftKnee; point < kLeftHeel; ++point)
      legs = greater(legs, is_in_frame(point) ? ramp(now_.visibility[point], 0.2F, 0.65F) : 0);
    now_.legs = judged(before_ != nullptr ? &before_->legs : nullptr, legs);
  }

  /// An unseen arm eases out where it was last believed, and not where the network puts it next.
  void hold_lost_arm(int side) {
    const Posture::Limb& arm = now_.arms.at(side);
    if (before_ == nullptr || arm.is_wanted || arm.presence == 0 || seen(joint::kLeftElbow + side) > 0.5F)
      return;
    const int shoulder = joint::kLeftShoulder + side;
    for (int point = joint::kLeftElbow + side; point < joint::kLeftHip; point += 2)
      now_.joints[point] = before_->joints[point] + now_.joints[shoulder] - before_->joints[shoulder];
    now_.hands.at(side).points = before_->hands.at(side).points;
  }

  Posture& now_;
  const Posture* before_;
  std::span<const Landmark> pose_;
  float seconds_;
};

}  // namespace

void judge_limbs(Posture& now, const Posture* before, std::span<const Landmark> pose, float seconds) {
  LimbJudge(now, before, pose, seconds).run();
}

void keep_facing(Posture& now, const Posture& before, float seconds) {
  using namespace joint;
  constexpr float kInsistSeconds = 0.45F, kSquareOn = 0.2F;
  if (before.reversed_s + seconds > kInsistSeconds) return;
  const float was = before.facing(), is = now.facing();
  if (was * is > 0 || lesser(std::abs(was), std::abs(is)) < kSquareOn) return;
  const Vec3f moved = flat(now.middle(kLeftShoulder) - before.middle(kLeftShoulder));
  for (int left = kLeftShoulder; left < kPosePoints; left += 2)
    std::swap(now.joints[left], now.joints[left + 1]);
  for (int point = 0; point < kPosePoints; ++point) {
    const bool is_sure = point >= kLeftHip || point == kLeftShoulder || point == kLeftShoulder + 1;
    const Vec3f held = before.joints[point];
    now.joints[point] = is_sure ? Vec3f{now.joints[point].x, now.joints[point].y, held.z} : held + moved;
  }
  now.visibility = before.visibility, now.hands = before.hands;
  now.reversed_s = before.reversed_s + seconds;
}

}  // namespace voxscope::bodies
