#include "gpu/scenes/figures/bodies/posture.hpp"

#include <algorithm>

namespace voxscope::bodies {
namespace {

using Landmarks = std::vector<Landmark>;

constexpr float kPlay = 0.4F;  // Cubes by which a landmark may wander without moving anything.

bool is_complete(const Landmarks& landmarks, std::size_t count) {
  constexpr float kFarthestPixel = 1e6F, kFarthestMetre = 10;
  return landmarks.size() == count && std::ranges::all_of(landmarks, [](const Landmark& one) {
           return std::hypot(one.pixel.x, one.pixel.y) < kFarthestPixel &&
                  length(one.metres) < kFarthestMetre && std::isfinite(one.visibility);
         });
}

/// Works out one frame's posture, step by step.
class Poser {
 public:
  Poser(const Person& person, const CubeGrid& grid, const Posture* before, float seconds)
      : person_(person), pose_(person[BodyPart::Pose]), grid_(grid), before_(before), seconds_(seconds) {}

  Posture run(const Ranging* ranging) {
    now_.width = static_cast<float>(grid_.size.width), now_.height = static_cast<float>(grid_.size.height);
    place_joints();
    for (int side = 0; side < 2; ++side) find_hand(side);
    find_face();
    estimate_depths();
    if (before_ != nullptr && person_[BodyPart::Face].empty()) keep_facing(now_, *before_, seconds_);
    if (ranging != nullptr) measure_depths(now_, *ranging);
    steady_joints();
    for (int side = 0; side < 2; ++side) guess_hand(side);
    judge_limbs(now_, before_, pose_, seconds_);
    return std::move(now_);
  }

 private:
  Vec3f place_of(const Landmark& landmark) const {
    const float cubes = static_cast<float>(grid_.cubes_across) / static_cast<float>(grid_.pixels_across);
    return Vec3f{landmark.pixel.x + 0.5F, static_cast<float>(grid_.frame.height) - 0.5F - landmark.pixel.y,
                 0} *
           cubes;
  }

  /// The share of a change that is followed in this frame.
  float followed(float lag_s) const { return before_ != nullptr ? 1 - std::exp(-seconds_ / lag_s) : 1; }

  /// The cubes per metre, from pairs of landmarks whose distance is known in both.
  float scale_of(const Landmarks& landmarks, std::initializer_list<Bone> pairs) const {
    float cubes = 0, metres = 1e-6F;
    for (const auto [from, to] : pairs) {
      const float weight =
          0.05F + clamped(lesser(landmarks[from].visibility, landmarks[to].visibility), 0.0F, 1.0F);
      cubes += weight * length(place_of(landmarks[from]) - place_of(landmarks[to]));
      metres += weight * length(flat(landmarks[from].metres - landmarks[to].metres));
    }
    return clamped(cubes / metres, 1.0F,
                   8.0F * static_cast<float>(greater(grid_.size.width, grid_.size.height)));
  }

  float steadied_scale(float held, float scale) const {
    return blend(held, dragged(held, scale, 0.03F * scale), followed(0.1F));
  }

  void place_joints() {
    using namespace joint;
    const float scale = scale_of(
        pose_,
        {{kLeftShoulder, kLeftShoulder + 1}, {kLeftShoulder, kLeftHip}, {kLeftShoulder + 1, kLeftHip + 1}});
    now_.metre = before_ != nullptr ? steadied_scale(before_->metre, scale) : scale;
    for (int point = 0; point < kPosePoints; ++point) {
      now_.joints[point] = place_of(pose_[point]);
      const float visibility = clamped(pose_[point].visibility, 0.0F, 1.0F);
      now_.visibility[point] =
          before_ != nullptr ? dragged(before_->visibility[point], visibility, 0.03F) : visibility;
    }
  }

  /// Keeps earlier points while all the new ones are near them, so that a shape holds as a whole.
  static void hold(std::span<Vec3f> points, std::span<const Vec3f> earlier, float depth_play) {
    const auto is_near = [&](Vec3f a, Vec3f b) {
      return length(flat(a - b)) < 1.5F * kPlay && std::abs(a.z - b.z) < greater(depth_play, kPlay);
    };
    if (std::ranges::equal(points, earlier, is_near)) std::ranges::copy(earlier, points.begin());
  }

  void find_hand(int side) {
    const Landmarks& seen = person_[side == 0 ? BodyPart::LeftHand : BodyPart::RightHand];
    Posture::Hand& hand = now_.hands.at(side);
    if (before_ != nullptr) hand = before_->hands.at(side);
    hand.lost_s += seconds_;
    if (!is_complete(seen, kHandPoints)) return;

    const float scale = clamped(scale_of(seen, {{0, 5}, {0, 9}, {0, 17}, {5, 17}, {0, 2}}), 0.8F * now_.metre,
                                4 * now_.metre);
    hand.metre = before_ != nullptr ? steadied_scale(hand.metre, scale) : scale;
    const Vec3f wrist = place_of(seen[0]);
    std::array<Vec3f, kHandPoints> points;
    for (int point = 0; point < kHandPoints; ++point) {
      points[point] = place_of(seen[point]) - wrist;
      points[point].z = clamped(seen[0].metres.z - seen[point].metres.z, -0.2F, 0.2F) * hand.metre;
    }
    hold(points, hand.points, 0.01F * hand.metre);
    hand = {.points = points, .metre = hand.metre, .was_found = true, .trust = 1};
    now_.joints[joint::kLeftWrist + side] = wrist;
    now_.visibility[joint::kLeftWrist + side] = now_.visibility[joint::kLeftElbow + side] = 1;
  }

  /// A hand that is not found keeps its shape for a moment, and then relaxes along the pose's knuckles.
  void guess_hand(int side) {
    constexpr float kHoldSeconds = 0.4F, kHoldMetres = 0.06F, kKnuckleMetres = 0.075F;
    Posture::Hand& hand = now_.hands.at(side);
    if (hand.was_found && hand.lost_s == 0) return;
    const int wrist = joint::kLeftWrist + side;
    const float moved =
        before_ != nullptr ? length(flat(now_.joints[wrist] - before_->joints[wrist])) / now_.metre : 0;
    hand.staleness = lesser(hand.staleness + seconds_ / kHoldSeconds + moved / kHoldMetres, 1.0F);
    hand.trust = hand.was_found ? 1 - ramp(hand.staleness, 0.3F, 1) : 0;

    const auto at = [&](int left) { return now_.joints[left + side]; };
    const Vec3f forearm = direction_or(at(joint::kLeftWrist) - at(joint::kLeftElbow), {0, -1, 0});
    const Vec3f knuckles = mix(at(joint::kLeftIndex), at(joint::kLeftPinky), 0.4F) - at(joint::kLeftWrist);
    // A hand that looks short points along the camera's axis, if its forearm does so at all.
    const float unseen = std::sqrt(
        greater(std::pow(kKnuckleMetres * now_.metre, 2.0F) - dot(flat(knuckles), flat(knuckles)), 0.0F));
    const Vec3f along = direction_or(
        flat(knuckles) + Vec3f{0, 0, forearm.z * unseen} + forearm * (0.03F * now_.metre), forearm);
    const Vec3f level = direction_or(cross(along, {0, 0, 1}), {1, 0, 0});
    const Vec3f across =
        level * (dot(level, at(joint::kLeftIndex) - at(joint::kLeftPinky)) < 0 ? -1.0F : 1.0F);
    const Vec3f palm = cross(along, level);
    const float share = (1 - hand.trust) * lesser(followed(0.08F) + moved / 0.08F, 1.0F);
    hand.metre = blend(hand.metre, now_.metre, share);
    for (int point = 1; point < kHandPoints; ++point) {
      // Metres along, across and towards the palm, from a finger's root to its tip.
      constexpr std::array<Vec3f, 4> kThumb{
          {{0.02F, 0.02F, 0}, {0.05F, 0.038F, 0.008F}, {0.078F, 0.047F, 0.015F}, {0.1F, 0.052F, 0.02F}}};
      constexpr std::array<Vec3f, 4> kFinger{
          {{0.085F, 1, 0}, {0.12F, 1.08F, 0.012F}, {0.137F, 1.08F, 0.028F}, {0.145F, 1.05F, 0.046F}}};
      constexpr std::array<Vec3f, 5> kSizes{
          {{1, 1, 1}, {0.98F, 0.024F, 1}, {1.03F, 0.005F, 1}, {0.97F, -0.013F, 1}, {0.85F, -0.029F, 1}}};
      const int finger = (point - 1) / 4;
      const Vec3f local =
          (finger == 0 ? kThumb : kFinger).at((point - 1) % 4) * kSizes.at(finger) * now_.metre;
      const Vec3f wanted = along * local.x + across * local.y + palm * local.z;
      Vec3f& held = hand.points[point];
      held = before_ != nullptr ? mix(held, dragged(held, wanted, kPlay), share) : wanted;
    }
  }

  void find_face() {
    const Landmarks& seen = person_[BodyPart::Face];
    const bool had_face = before_ != nullptr && !before_->face.empty();
    if (is_complete(seen, kFacePoints)) {
      const float scale = clamped(scale_of(seen, {{33, 263}, {10, 152}}), 0.6F * now_.metre, 2 * now_.metre);
      now_.face_metre = had_face ? steadied_scale(before_->face_metre, scale) : scale;
      for (const Landmark& landmark : seen) {
        const float depth = clamped(seen[1].metres.z - landmark.metres.z, -0.2F, 0.2F) * now_.face_metre;
        now_.face.push_back(place_of(landmark) + Vec3f{0, 0, depth});
      }
      if (had_face) hold(now_.face, before_->face, 0.005F * now_.face_metre);
      now_.face_weight =
          before_ != nullptr ? lesser(before_->face_weight + seconds_ / kEaseSeconds, 1.0F) : 1;
    } else if (had_face && before_->face_weight > seconds_ / kEaseSeconds) {
      const Vec3f moved = flat(now_.joints[joint::kNose] - before_->joints[joint::kNose]);
      for (const Vec3f point : before_->face) now_.face.push_back(point + moved);
      now_.face_metre = before_->face_metre;
      now_.face_weight = before_->face_weight - seconds_ / kEaseSeconds;
    }
  }

  /// The pose network leans everybody forwards and exaggerates depth, so its word is taken only in part.
  void estimate_depths() {
    using namespace joint;
    constexpr float kBelief = 0.65F, kFalseLean = 0.3F;
    const auto middle = [&](int left) { return mix(pose_[left].metres, pose_[left + 1].metres, 0.5F); };
    const Vec3f spine = middle(kLeftShoulder) - middle(kLeftHip);
    const Vec3f up = direction_or(flat(spine), {0, -1, 0});
    const float lean = clamped(-spine.z / greater(length(flat(spine)), 0.1F), -kFalseLean, kFalseLean);
    const auto depth = [&](int point) {
      const Vec3f from_hips = pose_[point].metres - middle(kLeftHip);
      return -from_hips.z - lean * dot(from_hips, up);
    };
    const auto extend = [&](int from, int to, float metres) {
      now_.joints[to].z = now_.joints[from].z + metres * now_.metre;
    };
    // A bone that looks short must reach in depth, and one that looks long cannot.
    const auto extend_bone = [&](int from, int to, float metres, float said) {
      const float seen = length(flat(pose_[to].metres - pose_[from].metres));
      const float room = std::sqrt(greater(metres * metres - seen * seen, 0.0F));
      extend(from, to,
             std::copysign(
                 lesser(clamped(room, 0.5F * std::abs(said), 1.05F * std::abs(said)), 1.1F * metres), said));
    };
    const auto extend_arm = [&](int from, int to, float metres) {
      extend_bone(from, to, metres, pose_[from].metres.z - pose_[to].metres.z);
    };
    const auto extend_leg = [&](int from, int to, float metres, float belief = 1) {
      extend_bone(from, to, metres, belief * (depth(to) - depth(from)));
    };

    const float chest = (depth(kLeftShoulder) + depth(kLeftShoulder + 1)) / 2;
    const float ears = (depth(kLeftEar) + depth(kLeftEar + 1)) / 2;
    const float head = kBelief * chest + clamped(0.4F * (ears - chest), -0.1F, 0.15F);
    for (int point = 0; point < kLeftShoulder; ++point)
      now_.joints[point].z = (head + clamped(depth(point) - ears, -0.15F, 0.15F)) * now_.metre;
    for (int side = 0; side < 2; ++side) {
      now_.joints[kLeftShoulder + side].z =
          (kBelief * chest + depth(kLeftShoulder + side) - chest) * now_.metre;
      now_.joints[kLeftHip + side].z = depth(kLeftHip + side) * now_.metre;
      extend_arm(kLeftShoulder + side, kLeftElbow + side, 0.28F);
      extend_arm(kLeftElbow + side, kLeftWrist + side, 0.25F);
      // It bends the knees that it cannot see well, as under a skirt or from above.
      const float bend = ramp(now_.visibility[kLeftKnee + side], 0.7F, 0.95F);
      extend_leg(kLeftHip + side, kLeftKnee + side, 0.43F, bend);
      extend_leg(kLeftKnee + side, kLeftAnkle + side, 0.42F, bend);
      extend_leg(kLeftAnkle + side, kLeftHeel + side, 0.08F);
      extend_leg(kLeftHeel + side, kLeftToe + side, 0.2F);
      reach_out(side);
      reach_away(side);
    }
    balance();
  }

  /// Somebody who stands has their feet under them, however the camera is tilted.
  void balance() {
    using namespace joint;
    const Vec3f hips = now_.middle(kLeftHip), ankles = now_.middle(kLeftAnkle);
    const float off = mix(hips, now_.middle(kLeftShoulder), 0.4F).z - ankles.z;
    const float shift = (off - clamped(off, -0.06F * now_.metre, 0.06F * now_.metre)) *
                        ramp((hips.y - ankles.y) / now_.metre, 0.3F, 0.5F);
    for (int point = kLeftKnee; point < kPosePoints; ++point)
      now_.joints[point].z += point < kLeftAnkle ? 0.7F * shift : shift;
  }

  /// A hand that looks much too large is near the camera, whatever the pose says.
  void reach_out(int side) {
    constexpr float kUsualFocal = 0.85F, kDoubt = 1.3F, kArm = 0.55F;
    const Posture::Hand& hand = now_.hands.at(side);
    const float focal = kUsualFocal * static_cast<float>(greater(grid_.size.width, grid_.size.height));
    const float nearer = lesser(focal * (1 - kDoubt * now_.metre / hand.metre), kArm * now_.metre);
    Vec3f& wrist = now_.joints[joint::kLeftWrist + side];
    const float more = now_.joints[joint::kLeftShoulder + side].z + nearer - wrist.z;
    if (nearer <= 0 || more <= 0) return;
    wrist.z += more * hand.trust;
    now_.joints[joint::kLeftElbow + side].z += more * hand.trust / 2;
  }

  /// Somebody who is seen from behind has an unseen hand before their body, and not inside it.
  void reach_away(int side) {
    using namespace joint;
    Vec3f& wrist = now_.joints[kLeftWrist + side];
    const float more = greater(wrist.z - (now_.middle(kLeftShoulder).z - 0.22F * now_.metre), 0.0F) *
                       ramp(-now_.facing(), 0.15F, 0.25F) *
                       ramp(now_.visibility[kLeftWrist + side], 0.35F, 0.2F) *
                       ramp(now_.from_spine(kLeftWrist + side), 0.22F, 0.14F);
    wrist.z -= more;
    now_.joints[kLeftElbow + side].z -= more / 3;
  }

  /// Depths are far noisier than places in the picture, most of all an arm's, so they alone may lag.
  void steady_joints() {
    if (before_ == nullptr) return;
    for (int point = 0; point < kPosePoints; ++point) {
      Vec3f& at = now_.joints[point];
      const Vec3f held = before_->joints[point];
      const bool is_arm = point >= joint::kLeftElbow && point < joint::kLeftHip;
      const float play = 0.012F * now_.metre * ramp(length(flat(at - held)), 4 * kPlay, 2 * kPlay);
      const float z = blend(held.z, dragged(held.z, at.z, play), followed(is_arm ? 0.045F : 0.015F));
      at = {dragged(held.x, at.x, kPlay), dragged(held.y, at.y, kPlay), z};
    }
  }

  const Person& person_;
  const Landmarks& pose_;
  CubeGrid grid_;
  const Posture* before_;
  float seconds_;
  Posture now_;
};

}  // namespace

bool has_usable_pose(const Person& person) {
  return person.id != 0 && is_complete(person[BodyPart::Pose], kPosePoints);
}

Posture posture_of(const Person& person, const CubeGrid& grid, const Ranging* ranging, const Posture* before,
                   float seconds) {
  return Poser(person, grid, before, seconds).run(ranging);
}

}  // namespace voxscope::bodies
