#pragma once

#include "gpu/scenes/figures/bodies/flesh.hpp"

namespace voxscope::bodies {

/// What an outline says of things that have no landmarks: hair, cloth, and what hides a person.
struct OutlineClues {
  Skeleton skeleton;
  Outline outline;
  Vec2i moved;  ///< The trunk since `before`, in cubes.
  Flesh before;

  /// Hair reaches far beyond the skull above the ears, and nothing does below the jaw.
  VOXSCOPE_HD bool is_hair(Vec3f at, float to_head, float to_limb) const {
    const float height =
        dot(at - flat(skeleton.skull.centre), skeleton.flat_head_up()) / skeleton.skull.radius;
    const float reach =
        skeleton.skull.radius * (0.7F * ramp(height, -1.3F, -0.2F) + 1.5F * ramp(height, -0.2F, 1));
    return to_head < reach && to_head < 2 * to_limb;
  }

  /// Whether a cube lies below the whole outline, and so behind something that hides the rest of the person.
  VOXSCOPE_HD bool is_covered(int x, int y) const {
    const float spine = dot(centre_of(x, y) - skeleton.chest, skeleton.down);
    if (!skeleton.hides_legs || spine < 0.05F * skeleton.metre) return false;
    constexpr int kAcross = 6;
    const float step = 0.04F * skeleton.metre;
    const float middle = skeleton.chest.x + spine * skeleton.down.x;
    // Beside a slim person and between their legs, there is more of them further down.
    bool goes_on = false;
    for (int rung = 1; rung <= 2 && !goes_on; ++rung) {
      const int row = greater(y - 1 - whole_part(static_cast<float>(rung * rung) * step), 0);
      VOXSCOPE_UNROLL
      for (int i = -kAcross; i <= kAcross; ++i)
        goes_on |= outline.is_own(whole_part(middle + static_cast<float>(i) * step), row);
    }
    return !goes_on;
  }

  /// Whether a cube is of an arm that hangs behind somebody else.
  VOXSCOPE_HD bool is_hidden_arm(int x, int y) const {
    const auto is_on = [&](const Rod& arm) {
      const Ball ball = arm.nearest_to(centre_of(x, y));
      // It fills the gap to the trunk too, which would otherwise cut it off.
      const float aside = dot(centre_of(x, y) - ball.centre, skeleton.across());
      const bool is_inwards = aside * dot(ball.centre - skeleton.chest, skeleton.across()) < 0;
      const Vec3f offset = flat(centre_of(x, y) - ball.centre);
      return length(is_inwards ? offset - skeleton.across() * (0.6F * aside) : offset) < ball.radius;
    };
    return outline.is_behind_somebody(x, y) && (is_on(skeleton.resting[0]) || is_on(skeleton.resting[1]));
  }

  /// Whether a cube lies along a neighbour's shoulder, beyond the arm that would hang there. The pose network
  /// invents an arm in that place, and its mask follows.
  VOXSCOPE_HD bool is_on_neighbour(Vec3f at) const {
    const bool is_left = dot(at - skeleton.chest, skeleton.resting[0].from.centre - skeleton.chest) > 0;
    const Ball ball = skeleton.resting[is_left ? 0 : 1].nearest_to(at);
    const auto is_blocked = [&](float metres) {
      const Vec3f below = at + skeleton.down * (metres * skeleton.metre);
      return outline.is_behind_somebody(whole_part(below.x), whole_part(below.y));
    };
    return ball.radius > 0 && length(flat(at - ball.centre)) > 0.1F * skeleton.metre &&
           skeleton.trunk.distance_to(at) > 0.07F * skeleton.metre && (is_blocked(0.04F) || is_blocked(0.1F));
  }

  /// Whether a skirt or a coat hangs round a bone of the legs: the outline runs between the two, although
  /// they are apart or it is much wider.
  VOXSCOPE_HD bool is_draped(int bone) const {
    const int left_bone = kLegs + (bone - kLegs) % kLegBones;
    if (bone < kLegs || bone >= kHands || left_bone == kLegs + kLegBones - 1) return false;
    const auto ball_of = [&](const Rod& rod) { return between(rod.from, rod.to, 0.7F); };
    const auto is_own = [&](Vec3f at) { return outline.is_own(whole_part(at.x), whole_part(at.y)); };
    // Cloth hangs down, and would be a sheet in the air beside a leg that does not.
    const auto hangs = [&](const Rod& rod) {
      return direction_or(rod.to.centre - rod.from.centre, {}).y < -0.8F;
    };
    if (!hangs(skeleton.rods[kLegs]) || !hangs(skeleton.rods[kLegs + kLegBones])) return false;
    const Ball left = ball_of(skeleton.rods[left_bone]),
               right = ball_of(skeleton.rods[left_bone + kLegBones]);
    const Vec3f middle = mix(left.centre, right.centre, 0.5F);
    const float apart = left.centre.x - right.centre.x;
    const Vec2i origin{whole_part(middle.x) - moved.x, whole_part(middle.y) - moved.y};
    const float reach = left.radius + (had(TrunkLayer, origin) ? 0.02F : 0.045F) * skeleton.metre;
    const Vec3f out{copysignf(reach, apart), 0, 0};
    return is_own(middle) &&
           (fabsf(apart) > 2 * reach || (is_own(left.centre + out) && is_own(right.centre - out)));
  }

  VOXSCOPE_HD bool had(Layer sheet, Vec2i cube) const {
    return before.exists() && before.has(cube.x, cube.y) &&
           before.columns(cube.x, cube.y).spans[sheet].exists();
  }
};

}  // namespace voxscope::bodies
