#pragma once

#include "gpu/render/film.hpp"
#include "gpu/scenes/figures/bodies/beads.hpp"

// Finds the colours for the sides of a body that the camera cannot see.

namespace voxscope::bodies {

// Swatches are few and branch differently, so a warp would take them in turn.
inline constexpr std::array<Size3, 3> kLoneThreads{{{1}, {4}, {32}}};
inline const NamedKernel kTakeSwatches{"bodies.swatches", "scene", {1}, kLoneThreads};
inline const NamedKernel kSpreadSwatches{"bodies.spread", "scene", {1}, kLoneThreads};

struct Sample {
  Vec3f colour;
  float weight = 0;
};

/// Warm, but neither as yellow as wood nor purple.
VOXSCOPE_HD bool has_hue_of_skin(Vec3f colour) {
  return colour.x > 1.15F * greater(colour.y, colour.z) && colour.x < 2.4F * colour.z &&
         colour.y > 0.9F * colour.z;
}

/// Each sample counts by a high power of how many are like it, which finds their mode without jumping.
template <std::size_t kCount>
VOXSCOPE_HD Vec3i commonest(const std::array<Sample, kCount>& samples) {
  constexpr float kAlike = 25;
  Vec3f sum;
  float weights = 1e-30F;
  VOXSCOPE_UNROLL
  for (const Sample& sample : samples) {
    float support = 0;
    VOXSCOPE_UNROLL
    for (const Sample& other : samples) {
      const Vec3f apart = (sample.colour - other.colour) * (1 / kAlike);
      support += rough_quotient(other.weight, 1 + dot(apart, apart));
    }
    const float weight = sample.weight * support * support * support * support;
    sum = sum + sample.colour * weight, weights += weight;
  }
  return (sum * (1 / weights) + thrice(0.5F)).as<int>();
}

/// Takes the commonest colour along a line, so that a print, a strap or a stray piece of the room does not
/// count.
struct TakeSwatch {
  static constexpr int kSamples = 20;
  Bearing bearing;
  std::array<Showing, 2> shows_hand;
  Showing shows_face;
  u32 unseen_bones;
  float seconds;  ///< Since `before`.
  Flesh before, flesh;

  VOXSCOPE_HD Sample sample_at(Vec3f at, int part, float weight) const {
    const int x = whole_part(at.x), y = whole_part(at.y);
    if (!flesh.has(x, y)) return {};
    const Skin& skin = flesh.skins(x, y);
    const bool is_seat = part == kTrunk && is_thigh(skin.shown);
    if (skin.shown != part && !is_seat && (hand_of(part) < 0 || hand_of(part) != hand_of(skin.shown)))
      return {};
    return {channels_of(skin.colours[skin.shown < kBones ? LimbLayer : part - kTrunk].shown).as<float>(),
            weight};
  }

  /// A guess may lie on a sleeve or on the back of a head.
  VOXSCOPE_HD static Sample as_skin(Sample sample, Showing showing) {
    return showing == Showing::Found || (showing == Showing::Guessed && has_hue_of_skin(sample.colour))
               ? sample
               : Sample{};
  }

  VOXSCOPE_HD Sample sample_of(int swatch, int index) const {
    const float side = (2 * static_cast<float>(index) + 1) / kSamples - 1;
    if (swatch < kBandSwatches) {
      const int bone = swatch / kBeads;
      if ((unseen_bones >> bone & 1) != 0) return {};
      const Ball ball = flesh.beads(swatch % kBeads, bone);
      const Vec3f across = side_of(flesh.beads(0, bone).centre, flesh.beads(kBeads - 1, bone).centre);
      return sample_at(ball.centre + across * (0.7F * side * ball.radius), bone, 1);
    }
    if (swatch < kHandSwatches) {
      // A back is more like the flanks than like the middle of the chest, or than a backpack.
      const float down = kFirstBandMetres + kBandMetres * static_cast<float>(swatch - kBandSwatches);
      const float frontal = ramp(bearing.frontal, 0.4F, 0.8F);
      const float half = blend(0.11F, 0.21F, ramp(down, -0.08F, 0) * frontal);
      return sample_at(
          bearing.chest + (bearing.down * down + bearing.across() * (half * side)) * bearing.metre, kTrunk,
          blend(1.05F - side * side, 0.05F + side * side, frontal));
    }
    if (swatch < kSkinSwatch) {
      const int hand = swatch - kHandSwatches, bone = kHands + hand * kHandBones + index % kHandBones;
      return as_skin(sample_at(flesh.beads(kBeads / 2, bone).centre, bone, 1), shows_hand[hand]);
    }
    if (swatch == kSkinSwatch) {
      const Vec3f cheeks = bearing.gaze * 0.6F - bearing.head_up * 0.35F +
                           cross(bearing.head_up, bearing.gaze) * (0.7F * side);
      return as_skin(sample_at(bearing.skull.centre + cheeks * bearing.skull.radius, kHead, 1), shows_face);
    }
    if (swatch == kHairSwatch)
      return outermost(direction_or(flat(bearing.head_up - bearing.gaze * 0.6F), {0, 1, 0}), 1.35F * side,
                       1.6F);
    // Beside the jaw there is long hair, a hood or just the neck. From the side, the nape itself is in sight.
    const Vec3f up = bearing.flat_head_up();
    const float turn = dot(bearing.gaze, {up.y, -up.x, 0});
    return side * turn > 0.3F * fabsf(side)
               ? Sample{}
               : outermost(up, copysignf(2.05F + 0.2F * fabsf(side), side), 1.55F);
  }

  /// The darkest of what lies farthest out on a ray from the skull's centre, `angle` to the right of `up`.
  /// Light glances off hair, and its edge is mixed with the room.
  VOXSCOPE_HD Sample outermost(Vec3f up, float angle, float radii) const {
    const Vec3f way = (up * cosf(angle) + Vec3f{up.y, -up.x, 0} * sinf(angle)) * bearing.skull.radius;
    Sample darkest;
    for (int ring = 0, found = 0; ring < 9 && found < 3; ++ring) {
      const Vec3f at = bearing.skull.centre + way * (radii - 0.09F * static_cast<float>(ring));
      Sample sample = sample_at(at, kHead, 1);
      if (sample.weight == 0) sample = sample_at(at, kTrunk, 1);
      if (sample.weight == 0) continue;
      if (found == 0 || length(sample.colour) < length(darkest.colour)) darkest = sample;
      ++found;
    }
    return darkest;
  }

  VOXSCOPE_HD void operator()(int swatch) const {
    std::array<Sample, kSamples> samples;
    int count = 0;
    float evidence = 0;
    for (int i = 0; i < kSamples; ++i) {
      samples[i] = sample_of(swatch, i);
      count += samples[i].weight > 0 ? 1 : 0, evidence += samples[i].weight;
    }
    constexpr float kSureSeconds = 0.6F;
    Swatch held = before.exists() ? before.swatches[swatch] : Swatch{};
    if (count < kSamples / 5) {
      if (held.seen_s < kSureSeconds) held.seen_s -= seconds / 2;
      flesh.swatches[swatch] = held.seen_s > 0 ? held : Swatch{};
      return;
    }
    // Any glimpse of skin or hair is better than none.
    const float seen_s = swatch >= kHandSwatches ? kSureSeconds : lesser(held.seen_s + seconds, kSureSeconds);
    const Vec3i colour = commonest(samples);
    flesh.swatches[swatch] =
        held.is_known() ? Swatch{held.seen.towards(colour, 4), dragged(held.evidence, evidence, 1), seen_s}
                        : Swatch{SteadyColour::of(colour), evidence, seen_s};
  }
};

/// Gives what has never been seen the colour of the nearest place that has, and evens out the trunk's bands.
struct SpreadSwatch {
  DeviceView<Swatch> swatches;
  float turned_away;  ///< From 0 to 1, where the nape is in sight.

  VOXSCOPE_HD static Rgba clay() { return {170, 135, 115, 255}; }

  /// Nothing is -1.
  VOXSCOPE_HD int known_near(int swatch, int first, int count) const {
    for (int away = 0; away < count; ++away) {
      if (swatch - away >= first && swatches[swatch - away].is_known()) return swatch - away;
      if (swatch + away < first + count && swatches[swatch + away].is_known()) return swatch + away;
    }
    return -1;
  }

  VOXSCOPE_HD Sample sample_of(int swatch, float weight) const {
    return {channels_of(swatches[swatch].seen.shown).as<float>(), swatches[swatch].evidence * weight};
  }
  VOXSCOPE_HD static float bell(int away, float spread) {
    return expf(static_cast<float>(away * away) / (-2 * spread * spread));
  }

  /// The commonest colour of the bands nearby, which keeps a waistline and drops a print. Shoulders catch the
  /// light, so the whole upper back is like the ribs.
  VOXSCOPE_HD Rgba of_trunk(int swatch) const {
    constexpr int kReach = 8, kRibs = kBandSwatches + 17;
    const int middle = known_near(greater(swatch, kRibs), kBandSwatches, kBands);
    if (middle < 0) return clay();
    std::array<Sample, 2 * kReach + 1> samples;
    VOXSCOPE_UNROLL
    for (int away = -kReach; away <= kReach; ++away) {
      const bool exists = middle + away >= kBandSwatches && middle + away < kHandSwatches;
      samples[away + kReach] = exists ? sample_of(middle + away, bell(away, 5)) : Sample{};
    }
    return SteadyColour::of(commonest(samples)).shown;
  }

  /// Likewise along a limb, with a little of its partner's, which fills in what has never been seen.
  VOXSCOPE_HD Rgba of_limb(int swatch) const {
    constexpr int kReach = 4, kThighs = kBandSwatches + 34;
    const bool is_arm = swatch < kLegs * kBeads;
    const int count = (is_arm ? kArmBones : kLegBones) * kBeads, left = (is_arm ? kArms : kLegs) * kBeads;
    const int first = swatch - (swatch - left) % count, other = 2 * left + count - first;
    int place = -1;
    for (int away = count - 1; away >= 0; --away) {
      for (int near = swatch - first - away; near <= swatch - first + away; near += greater(2 * away, 1))
        if (near >= 0 && near < count &&
            (swatches[first + near].is_known() || swatches[other + near].is_known()))
          place = near;
    }
    if (place < 0) return of_trunk(is_arm ? kBandSwatches : kThighs);
    std::array<Sample, 4 * kReach + 2> samples;
    VOXSCOPE_UNROLL
    for (int away = -kReach; away <= kReach; ++away) {
      const int near = clamped(place + away, 0, count - 1);
      samples[2 * (away + kReach)] = sample_of(first + near, bell(away, 2.5F));
      samples[2 * (away + kReach) + 1] = sample_of(other + near, 0.3F * bell(away, 2.5F));
    }
    return SteadyColour::of(commonest(samples)).shown;
  }

  /// Skin that has not been seen is like that of a hand, or else of the face.
  VOXSCOPE_HD Rgba of_extremity(int swatch) const {
    // A face takes nothing from a glove.
    const auto lends = [&](int from) {
      return swatches[from].is_known() && (swatch < kSkinSwatch || from >= kSkinSwatch ||
                                           has_hue_of_skin(to_unit(swatches[from].seen.shown)));
    };
    int found = swatches[swatch].is_known() ? swatch : -1;
    for (int from = kHandSwatches; from <= kSkinSwatch && found < 0; ++from) found = lends(from) ? from : -1;
    return found >= 0 ? swatches[found].seen.shown : clay();
  }

  /// A collar or a shoulder may lie beside the jaw too, so the nape is bare unless that is like the hair.
  VOXSCOPE_HD Rgba of_nape() const {
    const Vec3f hair = to_unit(of_extremity(kHairSwatch)), beside = to_unit(of_extremity(kNapeSwatch));
    const Vec3f skin = to_unit(of_extremity(kSkinSwatch));
    const float is_hair = ramp(length(beside - hair) / (0.01F + length(beside - skin)), 0.7F, 0.45F) *
                          ramp(length(beside - hair), 0.4F, 0.25F);
    return to_rgba(mix(skin, beside, greater(is_hair, turned_away)));
  }

  VOXSCOPE_HD void operator()(int swatch) const {
    if (swatch == kNapeSwatch) {
      swatches[swatch].shown = of_nape();
      return;
    }
    swatches[swatch].shown = swatch < kBandSwatches
                                 ? of_limb(swatch)
                                 : (swatch < kHandSwatches ? of_trunk(swatch) : of_extremity(swatch));
  }
};

}  // namespace voxscope::bodies
