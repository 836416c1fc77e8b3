#pragma once

#include <array>

#include "core/results/people.hpp"

// What the host tells the kernels of a person. Lengths are in cubes: x runs to the right, y up from the
// frame's bottom, and z from the person's own plane towards the viewer.

namespace voxscope::bodies {

/// Those who have left take a moment to go.
constexpr int kMostBodies = kMostPeople + 2;

// The parts of a body, of which the first are its bones. The left limb comes before the right.
constexpr int kArmBones = 2, kLegBones = 3, kHandBones = kHandPoints - 1;
constexpr int kArms = 0, kLegs = kArms + 2 * kArmBones, kHands = kLegs + 2 * kLegBones;
constexpr int kBones = kHands + 2 * kHandBones, kTrunk = kBones, kHead = kTrunk + 1, kNoPart = kHead + 1;

/// 0 or 1 for the bones of a hand, and otherwise -1.
VOXSCOPE_HD int hand_of(int part) {
  return part >= kHands && part < kBones ? (part - kHands) / kHandBones : -1;
}

VOXSCOPE_HD bool is_thigh(int part) { return part == kLegs || part == kLegs + kLegBones; }

VOXSCOPE_HD Vec3f flat(Vec3f v) { return {v.x, v.y, 0}; }
VOXSCOPE_HD Vec3f direction_or(Vec3f v, Vec3f otherwise) {
  return dot(v, v) > 1e-8F ? normalised(v) : otherwise;
}
VOXSCOPE_HD float blend(float from, float to, float amount) { return from + (to - from) * amount; }
/// Rises smoothly from 0 at `from` to 1 at `to`.
VOXSCOPE_HD float ramp(float value, float from, float to) {
  const float t = clamped((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}
/// Rounds down. It takes any float.
VOXSCOPE_HD int whole_part(float value) {
  return static_cast<int>(floorf(clamped(value, -30000.0F, 30000.0F)));
}
/// How far along a line its nearest point lies, from 0 to 1.
VOXSCOPE_HD float share_along(Vec3f from, Vec3f to, Vec3f point) {
  return clamped(dot(point - from, to - from) / greater(dot(to - from, to - from), 1e-6F), 0.0F, 1.0F);
}
/// Backlash: `held` moves only as far as it must to stay within `play` of `wanted`.
VOXSCOPE_HD float dragged(float held, float wanted, float play) {
  return clamped(held, wanted - play, wanted + play);
}
VOXSCOPE_HD Vec3f dragged(Vec3f held, Vec3f wanted, float play) {
  return {dragged(held.x, wanted.x, play), dragged(held.y, wanted.y, play), dragged(held.z, wanted.z, play)};
}

struct Ball {
  Vec3f centre;
  float radius = 0;
};

VOXSCOPE_HD Ball between(const Ball& from, const Ball& to, float share) {
  return {mix(from.centre, to.centre, share), blend(from.radius, to.radius, share)};
}

/// A bone with the flesh of an average adult. Without radii there is none.
struct Rod {
  Ball from, to;
  float core = 0;    ///< The share of its radius that stands even outside the person's outline.
  float margin = 0;  ///< Its colours may reach so far beyond it in the picture.

  /// In the picture.
  VOXSCOPE_HD Ball nearest_to(Vec3f point) const {
    return between(from, to, share_along(flat(from.centre), flat(to.centre), point));
  }
};

/// A convex shape in the picture.
struct Hull {
  static constexpr int kSides = 16;
  std::array<float, kSides> reaches{};
  Vec3f first{1, 0, 0};  ///< The normal of a side. A long shape fits closely only if it lies along one.

  VOXSCOPE_HD static Vec3f next_side(Vec3f side) {
    constexpr float kCosine = 0.92387953F, kSine = 0.38268343F;
    return {kCosine * side.x - kSine * side.y, kSine * side.x + kCosine * side.y, 0};
  }

  static Hull round(std::span<const Ball> balls, Vec3f side = {1, 0, 0}) {
    Hull hull{.first = side};
    for (float& reach : hull.reaches) {
      reach = -1e9F;
      for (const Ball& ball : balls) reach = greater(dot(ball.centre, side) + ball.radius, reach);
      side = next_side(side);
    }
    return hull;
  }

  /// Negative inside.
  VOXSCOPE_HD float distance_to(Vec3f point) const {
    float found = -1e9F;
    Vec3f side = first;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSides; ++i, side = next_side(side))
      found = greater(dot(point, side) - reaches[i], found);
    return found;
  }
};

/// Where the trunk and the head are, and which way they point.
struct Bearing {
  float metre = 1;    ///< In cubes.
  float stretch = 1;  ///< Of every depth, as it is turned into cubes.
  Vec3f chest, hips;  ///< Between the shoulders, and between the hips.
  Vec3f down;         ///< Along the spine, in the picture.
  Ball skull;
  Vec3f head_up, gaze;
  float frontal = 1;  ///< It falls to 0 as the trunk is seen from the side.

  VOXSCOPE_HD Vec3f across() const { return {-down.y, down.x, 0}; }
  /// Towards the crown, in the picture.
  VOXSCOPE_HD Vec3f flat_head_up() const { return direction_or(flat(head_up), {0, 1, 0}); }
};

/// Whether the picture has a part's colours where its bones are.
enum class Showing : u8 { None, Guessed, Found };

struct Skeleton : Bearing {
  std::array<Rod, kBones> rods;
  Rod neck, yoke;              ///< Both are part of the trunk. The yoke runs between the shoulders.
  std::array<Rod, 2> resting;  ///< Where an arm that is not seen would hang.
  Hull trunk, head;            ///< What they surely cover, also behind a limb.
  Hull limbs;
  std::array<Ball, 2> hands;  ///< Round all their bones.
  std::array<Showing, 2> shows_hand{};
  Showing shows_face = Showing::None;
  u32 unseen_bones = 0;     ///< A bit for each bone whose place in the picture may well show something else.
  bool hides_legs = false;  ///< The trunk then goes on down behind whatever hides them, such as a desk.
  float slope = 0;          ///< Of the trunk's middle, across it.
  float roundness = 0;      ///< The trunk's depth, as a share of its outline's inflation.
  float most_half = 0;      ///< The trunk is never twice as deep as this.
  /// A measured distance d lies at z = (plane_distance - d) * measured_metre. Both are 0 without one.
  float plane_distance = 0, measured_metre = 0;

  /// The z of the trunk's middle.
  VOXSCOPE_HD float middle_at(Vec3f point) const {
    const float sideways = clamped(dot(point - chest, across()), -0.25F * metre, 0.25F * metre);
    const float to_head = share_along(flat(chest), flat(skull.centre), point);
    const float spine = blend(chest.z, hips.z, share_along(flat(chest), flat(hips), point));
    return blend(spine + slope * sideways, neck.to.centre.z, to_head);
  }
};

/// The points of a face's mesh that the camera sees, small enough to be a kernel's argument.
struct FacePoints {
  Hull hull;
  Vec3f origin;
  float unit = 0;    ///< Of `points`, in cubes.
  float weight = 0;  ///< It falls to 0 as a lost face eases out.
  int count = 0;
  std::array<Vec3<std::int16_t>, kFacePoints> points{};
};

}  // namespace voxscope::bodies
