#pragma once

#include "gpu/scenes/figures/bodies/clues.hpp"
#include "gpu/scenes/figures/bodies/islands.hpp"

// Shares a person's outline out among their limbs, trunk and head, and gives each limb its spans.

namespace voxscope::bodies {

inline const NamedKernel kShareColumns{"bodies.columns", "scene", {16, 4}};

/// A column's limbs, from front to back.
struct LimbSpans {
  std::array<Span, kLimbSpans> spans;

  VOXSCOPE_HD static Span joined(Span a, Span b) {
    return {lesser(a.low, b.low), greater(a.high, b.high), a.low <= b.low ? a.back_part : b.back_part,
            a.high >= b.high ? a.front_part : b.front_part};
  }

  /// The bones of a hand that touch share a span. Where there are too many, the rearmost is left out.
  VOXSCOPE_HD void add(Span span) {
    const int hand = hand_of(span.front_part);
    VOXSCOPE_UNROLL
    for (int i = 0; i < kLimbSpans; ++i) {
      const Span held = spans[i];
      if (!span.exists()) continue;
      if (hand >= 0 && hand == hand_of(held.front_part) && span.low <= held.high && held.low <= span.high) {
        spans[i] = joined(held, span), span = {};
      } else if (!held.exists() || span.high > held.high) {
        spans[i] = span, span = held;
      }
    }
  }
};

struct ShareColumn : OutlineClues {
  Islands islands;
  Flesh flesh;
  DeviceView<u32> trunk, head;  ///< 1 where each is to be inflated.

  /// What the limbs make of a column.
  struct Limbs {
    LimbSpans spans;
    Crossing nearest;
    int nearest_bone = kNoPart;
    Crossing foremost;
    float veil = -1e9F;
  };

  VOXSCOPE_HD Crossing crossing_of(int bone, Vec3f at, bool is_within) const {
    const Rod& rod = skeleton.rods[bone];
    const float place = (kBeads - 1) * share_along(flat(rod.from.centre), flat(rod.to.centre), at);
    const Ball closest = between(rod.from, rod.to, place / (kBeads - 1));
    const float reach = greater(rod.from.radius, rod.to.radius) * (bone < kHands ? 3.0F : 1.0F) + 1;
    const float away = length(flat(closest.centre - at));
    if (away > reach) return {away - closest.radius, closest};
    // The outline round a draped leg is the cloth's.
    const float share = is_draped(bone) ? 0.7F : (is_within ? 1 : rod.core);
    // Thin beads do not touch, so one more lies where the bone passes closest.
    const int before_it = lesser(static_cast<int>(place), kBeads - 2);
    const Ball passing = between(flesh.beads(before_it, bone), flesh.beads(before_it + 1, bone),
                                 place - static_cast<float>(before_it));
    Crossing crossing{.nearest = passing};
    crossing.add(passing, at, share);
    for (int bead = 0; bead < kBeads; ++bead) crossing.add(flesh.beads(bead, bone), at, share);
    return crossing;
  }

  VOXSCOPE_HD Limbs limbs_at(Vec3f at, bool is_within) const {
    Limbs limbs;
    if (!is_within && skeleton.limbs.distance_to(at) > 0) return limbs;
    const auto is_near = [&](const Ball& hand) {
      return length(flat(hand.centre - at)) < 1.5F * hand.radius;
    };
    const bool near_left = is_near(skeleton.hands[0]), near_right = is_near(skeleton.hands[1]);
    for (int bone = 0; bone < kBones; ++bone) {
      const Rod& rod = skeleton.rods[bone];
      if (!(rod.from.radius > 0) || (bone >= kHands && !(hand_of(bone) == 0 ? near_left : near_right)))
        continue;
      const Crossing crossing = crossing_of(bone, at, is_within);
      if (crossing.gap < limbs.nearest.gap) limbs.nearest = crossing, limbs.nearest_bone = bone;
      if (crossing.gap < rod.margin)
        limbs.veil = greater(greater(crossing.nearest.centre.z, crossing.front), limbs.veil);
      if (!crossing.is_solid()) continue;
      limbs.spans.add(Span::of(crossing.back * skeleton.stretch, crossing.front * skeleton.stretch, bone));
      if (crossing.front > limbs.foremost.front) limbs.foremost = crossing;
    }
    return limbs;
  }

  /// Whether a cube of the outline that is outside the trunk's hull is the trunk's, and not the nearest
  /// limb's.
  VOXSCOPE_HD bool is_loose_trunk(Vec3f at, const Limbs& limbs, float to_body) const {
    const float metre = skeleton.metre, to_limb = limbs.nearest.gap;
    const auto to_shoulder = [&](int side) {
      return length(flat(skeleton.rods[kArms + side * kArmBones].from.centre - at));
    };
    const float to_shoulders = lesser(to_shoulder(0), to_shoulder(1));
    // A moving hand is a blur, so near it the trunk keeps the outline that it had.
    const bool is_by_hand = hand_of(limbs.nearest_bone) >= 0 && to_body < 0.12F * metre;
    if (is_by_hand && before.exists() && to_limb < 0.06F * metre) {
      return to_body < 0.02F * metre ||
             had(TrunkLayer, {whole_part(at.x) - moved.x, whole_part(at.y) - moved.y});
    }
    if (is_by_hand) return to_limb > 0.02F * metre || to_body < 0.04F * metre;
    // The trunk wraps the top of the arm, or a groove would run between them.
    if (to_shoulders < 0.07F * metre || is_draped(limbs.nearest_bone)) return true;
    if (to_limb <= 0) return false;
    const float limb_to_trunk = skeleton.trunk.distance_to(limbs.nearest.nearest.centre);
    if (limb_to_trunk < 0 || to_shoulders < 0.12F * metre) return true;
    // What lies beyond a limb is cut off from the trunk.
    const bool is_beyond = to_limb < to_body && limb_to_trunk < to_body;
    return !is_beyond && to_body < 0.01F * metre + 2 * to_limb;
  }

  /// Whether the outline runs all the way from the nearest limb to a cube. What lies close round the fingers
  /// is the room, unless the outline goes on from there as something that they hold. So is a slit between an
  /// arm and the trunk.
  VOXSCOPE_HD bool is_loose_limb(Vec3f at, const Limbs& limbs, float to_body) const {
    constexpr int kSteps = 8;
    const bool is_hand = hand_of(limbs.nearest_bone) >= 0;
    const Crossing& limb = limbs.nearest;
    const Vec3f way = direction_or(flat(at - limb.nearest.centre), {});
    const float reach = is_hand ? greater(limb.gap, 0.06F * skeleton.metre + 1) : limb.gap;
    const bool is_slit = limbs.nearest_bone < kLegs &&
                         to_body < skeleton.trunk.distance_to(limb.nearest.centre) - limb.nearest.radius / 2;
    bool runs = !(is_hand || is_slit) || to_body > 0.12F * skeleton.metre;
    for (int step = 0; step <= kSteps && runs; ++step) {
      const Vec3f on = at + way * (reach * static_cast<float>(step) / kSteps - limb.gap);
      runs = outline.is_own(whole_part(on.x), whole_part(on.y));
    }
    return runs;
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3f at = centre_of(x, y);
    const bool is_own = outline.is_own(x, y), is_within = is_own || outline.is_blocked(x, y);
    Limbs limbs = limbs_at(at, is_within);
    const float metre = skeleton.metre, to_limb = limbs.nearest.gap;
    const float to_trunk = skeleton.trunk.distance_to(at), to_head = skeleton.head.distance_to(at);
    Crossing neck, yoke;
    neck.add(skeleton.neck.nearest_to(at), at, is_within ? 1 : skeleton.neck.core);
    yoke.add(skeleton.yoke.nearest_to(at), at, is_within ? 1 : skeleton.yoke.core);
    const bool is_firm = is_own && outline.is_mostly_own(x, y, 1 + whole_part(0.007F * metre));

    // A limb before the head takes no bite out of its hair.
    const bool was_head = had(HeadLayer, {x - moved.x, y - moved.y});
    const bool is_skull = to_head < -0.25F * skeleton.skull.radius;
    const bool is_head = is_skull || (is_within && to_head < 0) ||
                         (is_firm && is_hair(at, to_head, was_head ? 1e9F : to_limb));
    // Long hair hangs from the head to the trunk, so it belongs to both.
    const bool hangs = to_head > 0.015F * metre && dot(at - skeleton.skull.centre, skeleton.down) > 0;
    const bool may_widen = is_firm && !is_on_neighbour(at);
    const bool is_loose =
        may_widen && (!is_head || hangs) && is_loose_trunk(at, limbs, lesser(to_trunk, neck.gap));
    const bool is_deep = to_trunk < -0.065F * metre && dot(at - skeleton.hips, skeleton.down) < 0.1F * metre;
    const bool is_core = neck.is_solid() || yoke.is_solid() || is_deep;
    const bool is_trunk =
        is_core || is_loose || (to_trunk < 0 && (is_within || is_covered(x, y))) || is_hidden_arm(x, y);
    trunk(x, y) = is_trunk ? 1 : 0;
    head(x, y) = is_head ? 1 : 0;
    // The rim of the hull may reach across a gap to an arm.
    islands.plant(x, y, is_core || (is_trunk && is_own && to_trunk < -0.03F * metre) || is_skull);

    // The rest of the outline is the nearest limb's.
    const int bone = limbs.nearest_bone;
    const bool widens = may_widen && !is_trunk && !is_head && !limbs.foremost.is_solid() && bone < kBones &&
                        is_loose_limb(at, limbs, lesser(to_trunk, to_head));
    if (widens) {
      const Ball ball = limbs.nearest.nearest;
      const float half = ball.radius * blend(0.4F, 0.25F, ramp(to_limb, 0, ball.radius));
      limbs.spans.add(Span::of((ball.centre.z - half) * skeleton.stretch,
                               (ball.centre.z + half) * skeleton.stretch, bone));
      limbs.foremost = limbs.nearest;
    }
    store(x, y, limbs, widens);
  }

  VOXSCOPE_HD void store(int x, int y, const Limbs& limbs, bool is_loose) const {
    Column column;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kLimbSpans; ++i) column.spans[kSheets + i] = limbs.spans.spans[i];
    flesh.columns(x, y) = column;
    // A limb's colour comes from nearer its bone, clear of what lies beside it.
    const Ball ball = limbs.foremost.nearest;
    const Vec3f offset = flat(centre_of(x, y) - ball.centre);
    const Vec3f source =
        ball.centre + offset * lesser(0.65F * ball.radius / greater(length(offset), 1e-3F), 1.0F);
    flesh.skins(x, y) = {.veil = limbs.veil, .source = {source.x, source.y}, .is_loose = is_loose};
    if (limbs.veil > -1e9F) outline.sightings(x, y).is_veiled = true;
  }
};

}  // namespace voxscope::bodies
