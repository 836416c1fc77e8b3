#include "gpu/reference/dancer.hpp"

#include <numbers>

namespace voxscope::patterns {
namespace {

constexpr Vec3f kSkin{0.87F, 0.64F, 0.5F}, kHair{0.27F, 0.15F, 0.08F}, kShirt{0.85F, 0.2F, 0.18F};
constexpr Vec3f kTrousers{0.16F, 0.25F, 0.5F}, kShoes{0.92F, 0.92F, 0.9F}, kPrint{1, 0.85F, 0.25F};

/// A place, and the dancer's own directions there.
struct Joint {
  Vec3f origin, left, up, ahead;

  Vec3f way(Vec3f own) const { return left * own.x + up * own.y + ahead * own.z; }
  Vec3f at(Vec3f own) const { return origin + way(own); }
  /// Moved, turned to the left, and then tilted to the left. Angles are in radians.
  Joint next(Vec3f own, float turn, float tilt) const {
    const Vec3f aside = way({std::cos(turn), 0, -std::sin(turn)});
    return {at(own), aside * std::cos(tilt) - up * std::sin(tilt),
            up * std::cos(tilt) + aside * std::sin(tilt), way({std::sin(turn), 0, std::cos(turn)})};
  }
};

/// Where the upper arm and the forearm point: outwards, up and ahead.
struct ArmPose {
  Vec3f upper, lower;
};
constexpr auto kArmPoses = std::to_array<ArmPose>({
    {{0.3F, -0.85F, 0.45F}, {-0.6F, 0.35F, 0.75F}},  // Before the chest.
    {{0.5F, -0.85F, 0}, {0.45F, -0.8F, 0.35F}},
    {{1, -0.15F, 0.1F}, {0.35F, 0.9F, 0.2F}},  // Waving.
    {{0.6F, 0.75F, 0.1F}, {0.1F, 1, 0.15F}},
    {{0.95F, -0.3F, 0.1F}, {0.9F, 0.2F, 0.35F}},
    {{0.1F, -0.3F, 0.95F}, {-0.5F, 0.6F, 0.6F}},  // Before the face.
});

}  // namespace

class Dancer::Builder {
 public:
  Builder(Dancer& dancer, double time_s)
      : dancer_(dancer), turns_(static_cast<float>(time_s / kSeconds - std::floor(time_s / kSeconds))) {}

  void build(Vec3f spot) {
    points(BodyPart::Pose).resize(kPosePoints);
    const Joint ground = Joint{spot, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}}.next({}, 0.45F * wave(1), 0);
    const Joint hips =
        ground.next({0.09F * wave(4), 0.88F - 0.06F * wave(4) * wave(4), 0}, 0, -0.05F * wave(4));
    const Joint chest = hips.next({0.03F * wave(4), 0.5F, 0}, 0.2F * wave(3), 0.1F * wave(4));
    const Vec3f deep = hips.ahead * 0.65F;
    add({hips.at({0, 0.02F, 0}), hips.at({0, 0.03F, 0}), 0.16F, 0.16F, kTrousers, deep});
    add({hips.at({0, 0.16F, 0}), chest.at({0, -0.13F, 0}), 0.152F, 0.168F, kShirt, deep});
    add({chest.at({-0.15F, -0.005F, 0}), chest.at({0.15F, -0.005F, 0}), 0.058F, 0.058F, kShirt});
    add({chest.at({0, -0.17F, 0.105F}), chest.at({0, -0.17F, 0.105F}), 0.06F, 0.06F, kPrint,
         chest.ahead * 1.5F});
    const Joint head = chest.next({0, 0.215F, 0.01F}, 0.4F * wave(2), 0.08F * wave(4));
    add({chest.origin, head.at({0, -0.04F, -0.01F}), 0.052F, 0.046F, kSkin});
    add_head(head);
    for (int side = 0; side < 2; ++side) add_arm(chest, side), add_leg(ground, hips, side);
  }

 private:
  float wave(float per_dance) const { return std::sin(2 * std::numbers::pi_v<float> * per_dance * turns_); }
  void add(const Solid& solid) { dancer_.solids_.push_back(solid); }
  std::vector<Vec3f>& points(BodyPart part) { return dancer_.points_.at(static_cast<std::size_t>(part)); }
  Vec3f& pose(int point) { return points(BodyPart::Pose).at(point); }

  void add_head(const Joint& head) {
    const auto part = [&](Vec3f from, Vec3f to, float from_radius, float to_radius, Vec3f colour) {
      add({head.at(from), head.at(to), from_radius, to_radius, colour});
    };
    part({0, 0.02F, 0.015F}, {0, -0.07F, 0.045F}, 0.074F, 0.042F, kSkin);
    part({0, 0.042F, 0.008F}, {0, 0.015F, -0.025F}, 0.077F, 0.078F, kHair);
    part({0, 0.005F, 0.084F}, {0, -0.026F, 0.098F}, 0.007F, 0.013F, kSkin);
    part({-0.016F, -0.06F, 0.082F}, {0.016F, -0.06F, 0.082F}, 0.007F, 0.007F, {0.7F, 0.25F, 0.25F});
    pose(0) = head.at({0, -0.026F, 0.111F});
    for (int side = 0; side < 2; ++side) {
      const float out = side == 0 ? 1 : -1;
      part({0.028F * out, 0.008F, 0.074F}, {0.034F * out, 0.008F, 0.072F}, 0.011F, 0.011F,
           {0.1F, 0.12F, 0.2F});
      part({0.074F * out, 0, 0}, {0.07F * out, -0.02F, 0.004F}, 0.012F, 0.009F, kSkin);
      for (int point = 0; point < 3; ++point)
        pose(1 + 3 * side + point) =
            head.at({(0.017F + 0.014F * static_cast<float>(point)) * out, 0.008F, 0.08F});
      pose(7 + side) = head.at({0.078F * out, -0.008F, 0});
      pose(9 + side) = head.at({0.022F * out, -0.06F, 0.082F});
    }
    add_face(head);
  }

  void add_face(const Joint& head) {
    const auto on_face = [&](float x, float y) {
      const Vec3f way = head.way(normalised({x, y, std::sqrt(greater(1 - x * x - y * y, 0.0F))}));
      const Vec3f centre = head.at({0, -0.015F, 0.018F});
      Range<float> reach{0, 0.13F};
      for (int step = 0; step < 9; ++step) {
        const float middle = (reach.low + reach.high) / 2;
        const auto covers = [&](const Solid& solid) { return solid.distance_to(centre + way * middle) < 0; };
        (std::ranges::any_of(dancer_.solids().last(8), covers) ? reach.low : reach.high) = middle;
      }
      return centre + way * reach.low;
    };
    // As the seeds of a sunflower.
    std::vector<Vec3f>& face = points(BodyPart::Face);
    for (int point = 0; point < kFacePoints; ++point) {
      const float radius = std::sqrt(static_cast<float>(point) / kFacePoints),
                  angle = 2.39996F * static_cast<float>(point);
      face.push_back(on_face(0.97F * radius * std::cos(angle), 0.84F * radius * std::sin(angle) - 0.08F));
    }
    face[1] = pose(0), face[33] = pose(6), face[263] = pose(3);
    face[10] = on_face(0, 0.76F), face[152] = on_face(0, -0.92F);
    face[234] = on_face(-1, 0), face[454] = on_face(1, 0);
  }

  void add_arm(const Joint& chest, int side) {
    const float out = side == 0 ? 1 : -1;
    const float beat = turns_ * kArmPoses.size() + static_cast<float>(2 * side),
                part = beat - std::floor(beat);
    const auto way = [&](Vec3f ArmPose::* bone) {
      const auto key = [&](std::size_t later) {
        return kArmPoses.at((static_cast<std::size_t>(beat) + later) % kArmPoses.size()).*bone;
      };
      return chest.way(normalised(mix(key(0), key(1), part * part * (3 - 2 * part))) * Vec3f{out, 1, 1});
    };
    const Vec3f shoulder = pose(11 + side) = chest.at({0.175F * out, 0, 0});
    const Vec3f elbow = pose(13 + side) = shoulder + way(&ArmPose::upper) * 0.29F;
    const Vec3f wrist = pose(15 + side) = elbow + way(&ArmPose::lower) * 0.255F;
    add({shoulder, mix(shoulder, elbow, 0.55F), 0.056F, 0.05F, kShirt});
    add({shoulder, elbow, 0.048F, 0.04F, kSkin});
    add({elbow, wrist, 0.041F, 0.026F, kSkin});

    // The hand bends back from a forearm that points ahead, and shows its palm.
    const Vec3f along =
        normalised(way(&ArmPose::lower) - chest.ahead * (0.7F * dot(way(&ArmPose::lower), chest.ahead)));
    const Vec3f thumb = normalised(cross(chest.ahead, along)) * out;
    add_hand({wrist, thumb, along, cross(thumb, along) * -out}, side);
  }

  /// The joint's left is the thumb's side.
  void add_hand(const Joint& wrist, int side) {
    struct Finger {
      Vec3f root;
      float spread, bone;
    };
    constexpr auto kFingers = std::to_array<Finger>({{{0.022F, 0.022F, 0.006F}, 0.85F, 0.038F},
                                                     {{0.027F, 0.088F, 0}, 0.25F, 0.036F},
                                                     {{0.006F, 0.092F, 0}, 0.02F, 0.04F},
                                                     {{-0.014F, 0.087F, 0}, -0.2F, 0.037F},
                                                     {{-0.031F, 0.077F, 0}, -0.48F, 0.029F}});
    std::vector<Vec3f>& hand = points(side == 0 ? BodyPart::LeftHand : BodyPart::RightHand);
    hand.push_back(wrist.origin);
    for (const Finger& finger : kFingers) {
      hand.push_back(wrist.at(finger.root));
      add({wrist.origin, hand.back(), 0.021F, 0.013F, kSkin});
      for (int bone = 0; bone < 3; ++bone) {
        const auto count = static_cast<float>(bone);
        const float curl = (count + 1) * (0.16F + 0.14F * wave(6));
        const Vec3f way{std::sin(finger.spread) * std::cos(curl), std::cos(finger.spread) * std::cos(curl),
                        std::sin(curl)};
        const Vec3f from = hand.back();
        hand.push_back(from + wrist.way(way) * (finger.bone * (1 - 0.22F * count)));
        add({from, hand.back(), 0.0105F - 0.001F * count, 0.0095F - 0.001F * count, kSkin});
      }
    }
    pose(17 + side) = hand[17], pose(19 + side) = hand[5], pose(21 + side) = hand[3];
  }

  void add_leg(const Joint& ground, const Joint& hips, int side) {
    constexpr float kBone = 0.42F;
    const float out = side == 0 ? 1 : -1, lift = std::pow(greater(-out * wave(4), 0.0F), 2.0F);
    const Joint foot = ground.next({0.16F * out, 0.14F * lift, 0.1F * lift}, 0.25F * out, 0);
    const Vec3f hip = pose(23 + side) = hips.at({0.09F * out, 0, 0});
    const Vec3f ankle = pose(27 + side) = foot.at({0, 0.08F, 0});
    const float bend = std::sqrt(greater(kBone * kBone - dot(hip - ankle, hip - ankle) / 4, 0.0F));
    const Vec3f knee = pose(25 + side) =
        mix(hip, ankle, 0.5F) + normalised(cross(cross(hip - ankle, foot.ahead), hip - ankle)) * bend;
    pose(29 + side) = foot.at({0, 0.02F, -0.05F});
    pose(31 + side) = foot.at({0, 0.01F, 0.16F});
    add({hip, knee, 0.088F, 0.056F, kTrousers});
    add({knee, ankle, 0.057F, 0.038F, kTrousers});
    add({foot.at({0, 0.042F, -0.02F}), foot.at({0, 0.03F, 0.14F}), 0.042F, 0.03F, kShoes});
  }

  Dancer& dancer_;
  float turns_;  ///< Of the whole dance, from 0 to 1.
};

float Dancer::Solid::distance_to(Vec3f point) const {
  const float share =
      clamped(dot(point - from, to - from) / greater(dot(to - from, to - from), 1e-9F), 0.0F, 1.0F);
  const Vec3f offset = point - mix(from, to, share);
  return length(offset + flattening * dot(offset, flattening)) - std::lerp(from_radius, to_radius, share);
}

Dancer::Dancer(double time_s, Vec3f spot) { Builder(*this, time_s).build(spot); }

bool Dancer::contains(Vec3f point) const {
  return std::ranges::any_of(solids_, [&](const Solid& solid) { return solid.distance_to(point) < 0; });
}

}  // namespace voxscope::patterns
