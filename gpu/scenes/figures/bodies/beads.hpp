#pragma once

#include "gpu/scenes/figures/bodies/flesh.hpp"

// Fits the arms and legs to the outline, so that a sleeve is as wide as it looks and still round.

namespace voxscope::bodies {

inline const NamedKernel kMeasureBeads{"bodies.widths", "scene", {16, 4}};
inline const NamedKernel kPlaceBeads{"bodies.beads", "scene", {16, 4}};

/// How far the outline lies on each side of a bead, in its radii.
struct Widths {
  std::array<float, 2> sides;
  std::array<float, 2> found;  ///< 1, or 0 where the limb lies against something.
};

VOXSCOPE_HD Ball bead_of(const Rod& rod, int bead) {
  return between(rod.from, rod.to, static_cast<float>(bead) / (kBeads - 1));
}

VOXSCOPE_HD Vec3f side_of(Vec3f from, Vec3f to) {
  return direction_or({from.y - to.y, to.x - from.x, 0}, {1, 0, 0});
}

struct MeasureBead {
  std::array<Rod, kHands> rods;
  Outline outline;
  DeviceView<Widths> widths;

  VOXSCOPE_HD void operator()(int bead, int bone) const {
    constexpr int kStepsPerRadius = 10, kSteps = 19;
    const Rod rod = rods[bone];
    const Ball ball = bead_of(rod, bead);
    const Vec3f step = side_of(rod.from.centre, rod.to.centre) * (ball.radius / kStepsPerRadius);
    u64 own = 0, blocked = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i <= 2 * kSteps; ++i) {
      const Vec3f at = ball.centre + step * static_cast<float>(i - kSteps);
      own |= u64{outline.is_own(whole_part(at.x), whole_part(at.y))} << i;
      blocked |= u64{outline.is_blocked(whole_part(at.x), whole_part(at.y))} << i;
    }
    const auto is_own = [&](int i) { return (own >> (kSteps + i) & 1) != 0; };
    // A landmark may lie just outside its limb.
    int start = 0;
    for (int i = kStepsPerRadius / 2; i >= 0; --i) start = is_own(i) ? i : (is_own(-i) ? -i : start);
    const auto edge = [&](int way) {
      int i = start;
      while (i * way <= kSteps && is_own(i)) i += way;
      const bool ends = i != start && i * way <= kSteps && (blocked >> (kSteps + i) & 1) == 0;
      return Vec2f{(static_cast<float>(i * way) - 0.5F) / kStepsPerRadius, ends ? 1.0F : 0.0F};
    };
    const Vec2f left = edge(-1), right = edge(1);
    widths(bead, bone) = {{left.x, right.x}, {left.y, right.y}};
  }
};

struct PlaceBead {
  std::array<Rod, kBones> rods;
  DeviceView<const Widths> widths;
  DeviceView<const Ball> before;  ///< Without data at a start.
  DeviceView<Ball> beads;

  /// The mean width near a bead, and how far to believe it.
  VOXSCOPE_HD Vec2f width_near(int bead, int bone, int side) const {
    float sum = 0, found = 1e-6F, all = 0;
    VOXSCOPE_UNROLL
    for (int other = 0; other < kBeads; ++other) {
      const float weight = expf(static_cast<float>((other - bead) * (other - bead)) / -7);
      const Widths& measured = widths(other, bone);
      sum += weight * measured.found[side] * measured.sides[side];
      found += weight * measured.found[side];
      all += weight;
    }
    return {sum / found, ramp(found / all, 0, 0.6F)};
  }

  VOXSCOPE_HD void operator()(int bead, int bone) const {
    const Rod rod = rods[bone];
    Ball ball = bead_of(rod, bead);
    if (bone < kHands && ball.radius > 0) {
      const Vec2f left = width_near(bead, bone, 0), right = width_near(bead, bone, 1);
      const bool is_forearm = bone < kLegs && bone % kArmBones == 1;
      const auto way = [&](int of) { return direction_or(rods[of].to.centre - rods[of].from.centre, {}); };
      // A forearm that is folded back shares its outline with the upper arm.
      const float folded =
          is_forearm ? ramp(dot(direction_or(flat(way(bone)), {}), direction_or(flat(way(bone - 1)), {})),
                            0.1F, -0.4F)
                     : 0;
      const float widest =
          is_thigh(bone) ? blend(1.1F, 1.7F, static_cast<float>(bead) / kBeads) : blend(1.7F, 1.1F, folded);
      // An edge that is hidden lies about a diameter from the other.
      const auto reach = [&](Vec2f own, Vec2f other) {
        const float opposite = blend(1, other.x, other.y);
        return blend(clamped(1 + opposite, 1.6F, 1 + widest) - opposite, own.x, own.y);
      };
      const float to_left = reach(left, right), to_right = reach(right, left);
      // The outline at a wrist is often the hand's, and round a bone that points at the camera it is that of
      // whatever lies behind.
      const float belief =
          ramp(length(flat(way(bone))), 0.3F, 0.65F) *
          (is_forearm ? 1 - 0.7F * ramp(static_cast<float>(bead), 0.6F * kBeads, kBeads - 1) : 1);
      ball.centre = ball.centre + side_of(rod.from.centre, rod.to.centre) *
                                      (belief * ball.radius * (to_right - to_left) / 2);
      ball.radius *= blend(1, clamped((to_left + to_right) / 2, 0.6F, widest), belief);
      if (before.data != nullptr) {
        const Ball held = before(bead, bone);
        ball = {dragged(held.centre, ball.centre, 0.3F), dragged(held.radius, ball.radius, 0.25F)};
      }
    }
    beads(bead, bone) = ball;
  }
};

}  // namespace voxscope::bodies
