#include <algorithm>

#include "gpu/scenes/figures/bodies/posture.hpp"

namespace voxscope::bodies {
namespace {

/// The distance that `share` of the readings round a point are nearer than. 0: there are too few.
float distance_round(const Ranging& ranging, Vec3f point, float radius, float share) {
  constexpr int kReach = 3;
  std::vector<float> found;
  for (int dy = -kReach; dy <= kReach; ++dy) {
    for (int dx = -kReach; dx <= kReach; ++dx) {
      const Vec3f at = point + Vec3i{dx, dy, 0}.as<float>() * (radius / kReach);
      const int x = whole_part(at.x), y = whole_part(at.y);
      if (whole(ranging.metres.size).contains(x, y) && ranging.metres(x, y) > 0)
        found.push_back(ranging.metres(x, y));
    }
  }
  if (found.size() < 8) return 0;
  const auto chosen = found.begin() + static_cast<int>(share * static_cast<float>(found.size()));
  std::ranges::nth_element(found, chosen);
  return *chosen;
}

}  // namespace

void measure_depths(Posture& posture, const Ranging& ranging) {
  using namespace joint;
  const Vec3f chest = posture.middle(kLeftShoulder), hips = posture.middle(kLeftHip);
  const Vec3f shoulders = posture.joints[kLeftShoulder] - posture.joints[kLeftShoulder + 1];
  const float half = blend(0.11F, 0.17F, std::abs(direction_or(shoulders, {1, 0, 0}).z));
  // A hand may be before the trunk, so the farther readings count.
  const float upper = distance_round(ranging, mix(chest, hips, 0.2F), 0.07F * posture.metre, 0.6F);
  const float lower = distance_round(ranging, mix(chest, hips, 0.8F), 0.07F * posture.metre, 0.6F);
  if (upper == 0) return;
  posture.plane_distance = (lower > 0 && std::abs(lower - upper) < 0.2F ? lower : upper) + half;
  posture.measured_metre = ranging.focal / posture.plane_distance;
  const auto z_of = [&](float distance) {
    return (posture.plane_distance - distance) * posture.measured_metre;
  };

  const float leaned = z_of(upper + half) - chest.z;
  const auto correction = [&](int point, float radius, float inherited) {
    const Vec3f at = posture.joints[point];
    const float distance = distance_round(ranging, at, 0.025F * posture.metre, 0.4F);
    const float change = z_of(distance + radius) - at.z;
    const bool is_hidden =
        at.z < chest.z - 0.05F * posture.metre && change - inherited > 0.15F * posture.metre;
    const bool is_believed = distance > 0 && posture.visibility[point] > 0.5F &&
                             std::abs(change - inherited) < 0.3F * posture.metre;
    return is_believed && !is_hidden ? change : inherited;
  };
  const float head = correction(kNose, 0, leaned);
  for (int point = 0; point < kLeftShoulder; ++point) posture.joints[point].z += head;
  for (int side = 0; side < 2; ++side) {
    const float elbow = correction(kLeftElbow + side, 0.04F, leaned);
    const float knee = correction(kLeftKnee + side, 0.055F, 0);
    const float ankle = correction(kLeftAnkle + side, 0.04F, knee);
    posture.joints[kLeftWrist + side].z += correction(kLeftWrist + side, 0.025F, elbow);
    posture.joints[kLeftShoulder + side].z += leaned;
    posture.joints[kLeftElbow + side].z += elbow;
    posture.joints[kLeftKnee + side].z += knee;
    for (const int point : {kLeftAnkle, kLeftHeel, kLeftToe}) posture.joints[point + side].z += ankle;
  }
}

}  // namespace voxscope::bodies
