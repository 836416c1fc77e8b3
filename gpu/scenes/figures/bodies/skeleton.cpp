#include <algorithm>

#include "gpu/scenes/figures/bodies/posture.hpp"

// Puts the flesh of an average adult on a posture. Sizes are in metres until they meet `metre`.

namespace voxscope::bodies {
namespace {

// Points of the face's mesh. The two sides are before the ears.
constexpr int kFaceTip = 1, kFaceTop = 10, kFaceChin = 152, kFaceRight = 234, kFaceLeft = 454;
constexpr float kSkullRadius = 0.078F;
// The shares of a radius that stand outside the outline, so that a gap in that leaves no stump or stick.
constexpr float kCore = 0.55F, kLimbCore = 0.85F;

Vec3f square_to(Vec3f v, Vec3f axis, Vec3f otherwise) {
  return direction_or(v - axis * dot(v, axis), otherwise);
}

/// From the mesh's z to the skeleton's.
Vec3f face_shift(const Posture& posture, const Skeleton& skeleton) {
  const Vec3f sides = mix(posture.face[kFaceRight], posture.face[kFaceLeft], 0.5F);
  const Vec3f centre = sides + (skeleton.head_up * 0.022F - skeleton.gaze * 0.018F) * posture.face_metre;
  return {0, 0, skeleton.skull.centre.z - centre.z};
}

void add_head(const Posture& posture, Skeleton& skeleton) {
  const Vec3f ears = posture.middle(joint::kLeftEar);
  const Vec3f neck = direction_or(flat(ears - skeleton.chest), {0, 1, 0});
  const float metre = blend(posture.metre, posture.face_metre, posture.face_weight);
  // The pose has the nose of someone who looks ahead lower than their ears.
  skeleton.gaze = direction_or(posture.joints[joint::kNose] - ears + neck * (0.015F * metre), {0, 0, 1});
  skeleton.head_up = square_to(neck, skeleton.gaze, {0, 1, 0});
  Vec3f centre = ears + skeleton.head_up * (0.015F * metre);
  if (!posture.face.empty()) {
    const std::vector<Vec3f>& face = posture.face;
    const Vec3f sides = mix(face[kFaceRight], face[kFaceLeft], 0.5F);
    const Vec3f up = direction_or(face[kFaceTop] - face[kFaceChin], {0, 1, 0});
    const Vec3f gaze = square_to(face[kFaceTip] - sides, up, {0, 0, 1});
    const Vec3f by_face = sides + (up * 0.022F - gaze * 0.018F) * metre;
    centre = mix(centre, {by_face.x, by_face.y, centre.z}, posture.face_weight);
    skeleton.gaze = direction_or(mix(skeleton.gaze, gaze, posture.face_weight), gaze);
    skeleton.head_up = direction_or(mix(skeleton.head_up, up, posture.face_weight), up);
  }
  skeleton.shows_face =
      posture.face_weight > 0.5F ? Showing::Found : (skeleton.gaze.z > 0 ? Showing::Guessed : Showing::None);
  skeleton.skull = {centre, kSkullRadius * metre};

  const auto at = [&](float up, float forward) {
    return centre + (skeleton.head_up * up + skeleton.gaze * forward) * metre;
  };
  std::vector<Ball> balls{{at(0.015F, 0.015F), 0.068F * metre}, {at(0.01F, -0.02F), 0.068F * metre}};
  if (posture.face_weight < 1) balls.push_back({at(-0.07F, 0.05F), 0.04F * metre});
  for (const Vec3f point : posture.face) balls.push_back({point, 0.002F * metre});
  skeleton.head = Hull::round(balls);
  skeleton.neck = {{skeleton.chest, 0.052F * posture.metre}, {at(-0.03F, -0.01F), 0.046F * metre}, kCore};
  // Half a head at the frame's side needs a neck within the frame.
  const float is_in_sight =
      ramp(greater(-centre.x, centre.x - posture.width) / skeleton.skull.radius, 1.5F, 1);
  for (Ball* end : {&skeleton.neck.from, &skeleton.neck.to})
    end->centre.x = blend(end->centre.x, clamped(end->centre.x, 0.0F, posture.width), is_in_sight);
}

void add_trunk(const Posture& posture, Skeleton& skeleton) {
  constexpr float kHalfWidth = 0.17F, kHalfDepth = 0.115F;
  const float metre = posture.metre;
  const Vec3f shoulders = posture.joints[joint::kLeftShoulder] - posture.joints[joint::kLeftShoulder + 1];
  // The trunk's section is an ellipse, turned as the shoulders are.
  const Vec3f turn = direction_or({dot(shoulders, skeleton.across()), 0, shoulders.z}, {1, 0, 0});
  const float seen = std::pow(kHalfWidth * turn.x, 2.0F) + std::pow(kHalfDepth * turn.z, 2.0F);
  skeleton.slope = (kHalfWidth * kHalfWidth - kHalfDepth * kHalfDepth) * turn.x * turn.z / seen;
  skeleton.frontal = std::abs(turn.x);
  skeleton.roundness = 0.95F * kHalfWidth * kHalfDepth / seen;
  skeleton.most_half = 1.3F * kHalfWidth * kHalfDepth / std::sqrt(seen) * metre;

  std::vector<Ball> balls{{skeleton.chest + skeleton.down * (0.08F * metre), 0.1F * metre},
                          {skeleton.hips, 0.1F * metre}};
  for (int side = 0; side < 2; ++side) {
    const Vec3f hip = posture.joints[joint::kLeftHip + side];
    balls.push_back({mix(posture.joints[joint::kLeftShoulder + side], skeleton.chest, 0.15F), 0.04F * metre});
    balls.push_back({hip, 0.06F * metre});
    // Legs that are not solids of their own are part of the trunk.
    balls.push_back(
        {hip + skeleton.down * (metre * blend(kLegMetres, 0.06F, posture.legs.presence)), 0.06F * metre});
  }
  skeleton.trunk = Hull::round(balls, skeleton.down);
  const auto shoulder = [&](int side) {
    return Ball{mix(skeleton.chest, posture.joints[joint::kLeftShoulder + side],
                    0.85F * posture.arms.at(side).presence),
                0.052F * metre};
  };
  skeleton.yoke = {shoulder(0), shoulder(1), kCore};
  for (int side = 0; side < 2; ++side) {
    const Vec3f top = posture.joints[joint::kLeftShoulder + side];
    const float size = metre * (1 - posture.arms.at(side).presence);
    const Vec3f way = skeleton.down * (0.55F * metre) + flat(top - skeleton.chest) * 0.2F;
    skeleton.resting.at(side) = {{top, 0.06F * size}, {top + way, 0.04F * size}};
  }
  skeleton.hides_legs = !posture.legs.is_wanted;
}

/// How far a hand must come forwards to leave air between it and the trunk or the face behind it.
float clearance(const Posture& posture, const Skeleton& skeleton, int side) {
  constexpr float kAir = 0.045F, kFace = 0.115F;
  const Posture::Hand& hand = posture.hands.at(side);
  const Vec3f wrist = posture.joints[joint::kLeftWrist + side];
  const float metre = posture.metre;
  const float is_before = greater(hand.trust, ramp(wrist.z - skeleton.middle_at(wrist), 0, 0.05F * metre));
  float needed = 0;
  for (const Vec3f offset : hand.points) {
    const Vec3f point = wrist + offset;
    const auto clear = [&](const Hull& hull, float front, float rim) {
      const float overlap = ramp(-hull.distance_to(point), -0.02F * metre, rim * metre);
      needed = greater(needed, overlap * (front + kAir * metre - point.z));
    };
    clear(skeleton.trunk, skeleton.middle_at(point) + 0.9F * skeleton.most_half, 0.1F);
    clear(skeleton.head, skeleton.skull.centre.z + kFace * metre, 0.02F);
  }
  return posture.measured_metre > 0 ? 0 : needed * is_before * posture.palms.at(side).presence;
}

void add_hand(const Posture& posture, int side, Vec3f wrist, Skeleton& skeleton) {
  const Posture::Hand& hand = posture.hands.at(side);
  const float presence = posture.arms.at(side).presence * posture.palms.at(side).presence;
  const float size = hand.metre * presence;
  const auto ball = [&](int point) {
    constexpr std::array kThumb{0.018F, 0.014F, 0.0105F, 0.009F}, kFinger{0.0125F, 0.0095F, 0.0085F, 0.0075F};
    const float radius = point == 0 ? 0.022F : (point <= 4 ? kThumb : kFinger).at((point - 1) % 4);
    return Ball{wrist + hand.points.at(point) * presence, radius * size};
  };
  Ball& all = skeleton.hands.at(side) = {ball(9).centre, 0};
  for (int point = 1; point < kHandPoints; ++point) {
    const Rod rod{ball(point % 4 == 1 ? 0 : point - 1), ball(point), 1,
                  blend(0.035F, 0.016F, hand.trust) * size};
    skeleton.rods.at(kHands + side * kHandBones + point - 1) = rod;
    for (const Ball& end : {rod.from, rod.to})
      all.radius = greater(all.radius, length(flat(end.centre - all.centre)) + end.radius + rod.margin + 1);
  }
  if (hand.was_found && hand.lost_s == 0)
    skeleton.shows_hand.at(side) = Showing::Found;
  else if (!hand.was_found && skeleton.gaze.z < 0 && posture.visibility[joint::kLeftWrist + side] > 0.8F &&
           skeleton.trunk.distance_to(all.centre) > 0)
    skeleton.shows_hand.at(side) = Showing::Guessed;
}

/// A hand whose arm runs out of the frame's side would hang in the air, so that arm bends at the side
/// instead.
void keep_in_frame(const Posture& posture, Ball& shoulder, Ball& elbow, Ball& wrist) {
  const auto outside = [&](const Ball& ball) {
    return ball.centre.x - clamped(ball.centre.x, 0.0F, posture.width);
  };
  const auto is_near = [&](const Ball& ball, float metres) {
    return ramp(std::abs(outside(ball)) / posture.metre, metres + 0.04F, metres);
  };
  const float share = is_near(shoulder, 0.15F) * is_near(wrist, 0.04F);
  const float unseen = std::abs(outside(elbow)) / greater(std::abs(elbow.centre.x - wrist.centre.x), 1.0F);
  elbow.centre = mix(elbow.centre, wrist.centre, share * lesser(unseen, 1.0F));
  for (Ball* end : {&shoulder, &elbow, &wrist}) end->centre.x -= share * outside(*end);
}

void add_limbs(const Posture& posture, int side, Skeleton& skeleton) {
  using namespace joint;
  // A limb that is lost thins, and sinks into the plane of the inflated outline that takes its place.
  const auto ball = [&](int left, float radius, float presence, float forwards = 0) {
    const Vec3f at = posture.joints[left + side];
    return Ball{{at.x, at.y, blend(skeleton.middle_at(at), at.z + forwards, presence)},
                radius * posture.metre * presence};
  };

  const float arm = posture.arms.at(side).presence, forwards = clearance(posture, skeleton, side);
  const float nearer = greater(posture.hands.at(side).metre / posture.metre / 1.15F, 1.0F);
  Ball shoulder = ball(kLeftShoulder, 0.052F, arm);
  Ball elbow = ball(kLeftElbow, 0.043F * std::sqrt(nearer), arm, forwards / 2);
  Ball wrist = ball(kLeftWrist, 0.027F * nearer, arm, forwards);
  shoulder.centre = mix(shoulder.centre, elbow.centre, 0.06F);
  const float stub = 0.1F * posture.metre * arm * (1 - posture.palms.at(side).presence);
  wrist.centre = wrist.centre + direction_or(flat(wrist.centre - elbow.centre), {}) * stub;
  add_hand(posture, side, wrist.centre, skeleton);
  keep_in_frame(posture, shoulder, elbow, wrist);
  skeleton.rods.at(kArms + side * kArmBones) = {shoulder, elbow, kLimbCore, 0.01F * posture.metre * arm};
  skeleton.rods.at(kArms + side * kArmBones + 1) = {elbow, wrist, kLimbCore, 0.018F * posture.metre * arm};

  const float leg = posture.legs.presence;
  const Ball knee = ball(kLeftKnee, 0.058F, leg), ankle = ball(kLeftAnkle, 0.04F, leg);
  Ball heel = ball(kLeftHeel, 0.04F, leg), toe = ball(kLeftToe, 0.032F, leg);
  heel.centre = dragged(mix(heel.centre, ankle.centre, 0.4F), ankle.centre, 0.7F * ankle.radius);
  toe.centre.y += toe.radius / 2;
  skeleton.rods.at(kLegs + side * kLegBones) = {ball(kLeftHip, 0.085F, leg), knee, kLimbCore};
  skeleton.rods.at(kLegs + side * kLegBones + 1) = {knee, ankle, kLimbCore};
  skeleton.rods.at(kLegs + side * kLegBones + 2) = {heel, toe, kLimbCore};
}

/// Marks the limbs on the far side of a turned trunk, and those that are only guessed to be behind it.
void mark_unseen(const Posture& posture, int side, Skeleton& skeleton) {
  using namespace joint;
  const bool is_far = skeleton.frontal < 0.7F && posture.joints[kLeftShoulder + side].z < skeleton.chest.z;
  const auto mark = [&](int bone, int end) {
    const bool is_behind = posture.joints[end].z < skeleton.middle_at(posture.joints[end]);
    if (is_far || (is_behind && posture.visibility[end] < 0.5F)) skeleton.unseen_bones |= 1U << bone;
  };
  mark(kArms + side * kArmBones, kLeftElbow + side);
  mark(kArms + side * kArmBones + 1, kLeftWrist + side);
  mark(kLegs + side * kLegBones, kLeftKnee + side);
}

}  // namespace

Skeleton skeleton_of(const Posture& posture) {
  Skeleton skeleton;
  skeleton.metre = posture.metre;
  skeleton.chest = posture.middle(joint::kLeftShoulder);
  skeleton.hips = posture.middle(joint::kLeftHip);
  skeleton.down = direction_or(flat(skeleton.hips - skeleton.chest), {0, -1, 0});
  skeleton.plane_distance = posture.plane_distance;
  skeleton.measured_metre = posture.measured_metre;
  add_head(posture, skeleton);
  add_trunk(posture, skeleton);
  for (int side = 0; side < 2; ++side) {
    add_limbs(posture, side, skeleton);
    mark_unseen(posture, side, skeleton);
  }

  std::vector<Ball> ends;
  for (const Rod& rod : skeleton.rods) {
    for (const Ball& end : {rod.from, rod.to})
      if (end.radius > 0) ends.push_back({end.centre, 2 * end.radius + rod.margin + 1});
  }
  skeleton.limbs = Hull::round(ends);
  return skeleton;
}

FacePoints face_points_of(const Posture& posture, const Skeleton& skeleton) {
  constexpr float kSteps = 30000;
  FacePoints face{.origin = skeleton.skull.centre,
                  .unit = 4 * skeleton.skull.radius / kSteps,
                  .weight = posture.face_weight};
  std::vector<Ball> balls;
  for (const Vec3f point : posture.face) {
    const Vec3f offset = point + face_shift(posture, skeleton) - face.origin;
    balls.push_back({point});
    // The far cheek of a turned head lies behind the near one.
    const Vec3f outwards = offset - skeleton.gaze * (0.4F * skeleton.skull.radius);
    if (outwards.z < -0.3F * length(outwards) || length(offset) > kSteps * face.unit) continue;
    face.points.at(face.count++) = (offset * (1 / face.unit)).as<std::int16_t>();
  }
  face.hull = Hull::round(balls);
  return face;
}

void confine(Skeleton& skeleton, Range<float> room) {
  const auto draw_in = [&](Ball& ball) {
    const float limit = greater((ball.centre.z > 0 ? room.high : -room.low) - ball.radius, 1.0F);
    const float knee = 0.7F * limit, over = std::abs(ball.centre.z) - knee;
    if (over > 0)
      ball.centre.z = std::copysign(knee + (limit - knee) * over / (limit - knee + over), ball.centre.z);
  };
  for (Rod& rod : skeleton.rods) draw_in(rod.from), draw_in(rod.to);
}

}  // namespace voxscope::bodies
