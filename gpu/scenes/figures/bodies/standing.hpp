#pragma once

#include "gpu/scenes/figures/bodies/flesh.hpp"

namespace voxscope::bodies {

/// A body at its place on the stage.
struct Standing {
  Flesh flesh;
  Bearing bearing;
  Vec3i origin;  ///< Of its own coordinates.

  /// Null where it has none.
  VOXSCOPE_HD const Column* column_at(int x, int y) const {
    return flesh.has(x - origin.x, y - origin.y) ? &flesh.columns(x - origin.x, y - origin.y) : nullptr;
  }

  /// The index of the span that has a voxel, or -1. Limbs come first, and then the head.
  VOXSCOPE_HD int span_at(Vec3i voxel) const {
    const Column* column = column_at(voxel.x, voxel.y);
    int found = -1;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSheets + kLimbSpans; ++i) {
      if (column != nullptr && found < kSheets && voxel.z - origin.z >= column->spans[i].low &&
          voxel.z - origin.z < column->spans[i].high)
        found = i;
    }
    return found;
  }

  VOXSCOPE_HD FigurePoint point_at(Vec3i voxel, int span) const {
    const Vec3i own = voxel - origin;
    const Vec3f at = (own.as<float>() + thrice(0.5F)) / Vec3f{1, 1, bearing.stretch};
    FigurePoint point = span < kSheets ? on_sheet(own, at, span) : on_limb(own, at, span);
    point.normal = direction_or(point.normal / Vec3f{1, 1, bearing.stretch}, {0, 0, 1});
    point.row = own.y, point.is_body = true;
    return point;
  }

 private:
  VOXSCOPE_HD Vec3f swatch(int index) const { return to_unit(flesh.swatches[index].shown); }

  /// Between the swatches of a row.
  VOXSCOPE_HD Vec3f swatch_along(int first, int count, float place) const {
    const float within = clamped(place, 0.0F, static_cast<float>(count) - 1.001F);
    const int low = static_cast<int>(within);
    return mix(swatch(first + low), swatch(first + low + 1), within - static_cast<float>(low));
  }

  /// The picture's colours would be drawn out into streaks where the surface turns away from the camera.
  VOXSCOPE_HD static float facing(Vec3f normal) { return ramp(normal.z, 0.1F, 0.5F); }

  VOXSCOPE_HD FigurePoint on_limb(Vec3i own, Vec3f at, int index) const {
    const Span span = flesh.columns(own.x, own.y).spans[index];
    const int bone = 2 * own.z + 1 >= span.low + span.high ? span.front_part : span.back_part;
    const float place =
        (kBeads - 1) * share_along(flesh.beads(0, bone).centre, flesh.beads(kBeads - 1, bone).centre, at);
    const int bead = lesser(static_cast<int>(place), kBeads - 2);
    const Vec3f centre = mix(flesh.beads(bead, bone).centre, flesh.beads(bead + 1, bone).centre,
                             place - static_cast<float>(bead));
    const Vec3f normal = direction_or(at - centre, {0, 0, 1});

    const int hand = hand_of(bone);
    const Vec3f hidden =
        hand >= 0 ? swatch(kHandSwatches + hand) : swatch_along(kBeadSwatches + bone * kBeads, kBeads, place);
    const Skin& skin = flesh.skins(own.x, own.y);
    if (index != LimbLayer || skin.shown >= kBones || bone != span.front_part) return {hidden, normal};
    const Vec3f seen = to_unit(skin.colours[LimbLayer].shown);
    // A finger's bone may miss the finger.
    const float belief =
        hand >= 0 ? 1 - ramp(length(seen - hidden) / (0.2F + length(hidden)), 0.15F, 0.35F) : 1;
    return {mix(hidden, seen, belief * facing(normal)), normal};
  }

  VOXSCOPE_HD Vec3f sheet_normal(Vec3i own, float z, int layer) const {
    const Sheet here = flesh.skins(own.x, own.y).sheets[layer];
    const int reach = 1 + whole_part((layer == HeadLayer ? 0.006F : 0.02F) * bearing.metre);
    const auto level = [&](int dx, int dy) {
      const int x = own.x + reach * dx, y = greater(own.y + reach * dy, 0);
      const auto level_of = [&](int sheet, float otherwise) {
        const Sheet there = flesh.has(x, y) ? flesh.skins(x, y).sheets[sheet] : Sheet{};
        return there.square > 0 ? (z - there.middle) * (z - there.middle) - there.square : otherwise;
      };
      // Beyond the outline the square goes on falling, unless the other sheet carries the surface on.
      const float beyond = (z - here.middle) * (z - here.middle) + here.square;
      return level_of(layer, lesser(level_of(1 - layer, beyond), beyond));
    };
    const float x =
        level(1, 1) + 2 * level(1, 0) + level(1, -1) - level(-1, 1) - 2 * level(-1, 0) - level(-1, -1);
    const float y =
        level(1, 1) + 2 * level(0, 1) + level(-1, 1) - level(1, -1) - 2 * level(0, -1) - level(-1, -1);
    return direction_or({x, y, 16 * static_cast<float>(reach) * (z - here.middle)}, {0, 0, 1});
  }

  /// For a place from the skull's centre. The hairline runs from the brow over the ear and down behind
  /// it.
  VOXSCOPE_HD Vec3f unseen_head(Vec3f from_skull) const {
    const Vec3f way = direction_or(from_skull, {0, 0, 1});
    const float forward = dot(way, bearing.gaze), up = dot(way, bearing.head_up);
    const float hairline = -0.62F + 0.6F * ramp(forward, -0.6F, -0.1F) + 0.62F * ramp(forward, 0.2F, 0.85F);
    // Long hair frames the face and the neck.
    const float aside = fabsf(dot(from_skull, cross(bearing.head_up, bearing.gaze))) / bearing.skull.radius;
    const float is_bare =
        ramp(forward, -0.15F, 0.15F) * ramp(aside + 0.3F * ramp(-up, 0.3F, 0.9F), 1.15F, 0.95F);
    const Vec3f below = mix(swatch(kNapeSwatch), swatch(kSkinSwatch), is_bare);
    return mix(below, swatch(kHairSwatch) * 0.9F, ramp(up - hairline, -0.08F, 0.08F));
  }

  VOXSCOPE_HD FigurePoint on_sheet(Vec3i own, Vec3f at, int layer) const {
    const Vec3f normal = sheet_normal(own, at.z, layer);
    const Vec3f way = direction_or(at - bearing.skull.centre, {0, 0, 1});
    const float down = dot(at - bearing.chest, bearing.down) / bearing.metre;
    // The collar is lower at the neck than on the shoulders.
    const float aside =
        fabsf(dot(at - mix(bearing.chest, bearing.skull.centre, 0.5F), bearing.across())) / bearing.metre;
    const float to_neck =
        greater(dot(bearing.skull.centre - bearing.chest, bearing.down) / bearing.metre + 0.125F, -0.075F) -
        0.05F * ramp(aside, 0.055F, 0.11F);
    const Vec3f clothes = swatch_along(kBandSwatches, kBands, (down - kFirstBandMetres) / kBandMetres);
    const Vec3f hidden = mix(clothes, unseen_head(at - bearing.skull.centre),
                             layer == HeadLayer ? 1 : ramp(to_neck - down, -0.012F, 0.012F));
    const bool is_cut = own.x == 0 || own.x == flesh.columns.extent.x - 1;
    // The sides of a nose are steep, but they are seen.
    const float seen = is_cut ? 0 : greater(facing(normal), layer == HeadLayer ? ramp(way.z, 0.3F, 0.6F) : 0);
    const Span span = flesh.columns(own.x, own.y).spans[layer];
    return {mix(hidden, to_unit(flesh.skins(own.x, own.y).colours[layer].shown),
                own.z + 1 == span.high ? greater(seen, 0.5F) : seen),
            normal};
  }
};

/// Everybody on the stage.
struct Cast {
  std::array<Standing, kMostBodies> bodies;
  int count = 0;
};

}  // namespace voxscope::bodies
