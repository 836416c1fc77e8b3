#pragma once

#include "gpu/render/film.hpp"
#include "gpu/scenes/figures/bodies/flesh.hpp"

// Colours a body's front: from the picture where that shows it, and elsewhere from memory or what is near.

namespace voxscope::bodies {

inline const NamedKernel kPaintColumns{"bodies.paint", "scene", {16, 4}};

struct PaintColumn {
  CubeGrid grid;
  Planes<const u8> planes;
  Outline outline;
  float metre;
  std::array<Ball, 2> hands;
  std::array<Vec2i, kSheets> moves;  ///< Of the trunk and the head since `before`, in cubes.
  Flesh before, flesh;

  VOXSCOPE_HD Vec3i picture_at(Vec2f place) const {
    const float pixels = static_cast<float>(grid.pixels_across) / static_cast<float>(grid.cubes_across);
    Vec3i sum{2, 2, 2};
    VOXSCOPE_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const int x = whole_part((place.x + (corner % 2 == 0 ? -0.2F : 0.2F)) * pixels);
      const int y = grid.frame.height - 1 - whole_part((place.y + (corner < 2 ? -0.2F : 0.2F)) * pixels);
      sum = sum + planes(clamped(x, 0, grid.frame.width - 1), clamped(y, 0, grid.frame.height - 1));
    }
    return sum / thrice(4);
  }

  VOXSCOPE_HD bool shows(int x, int y, int part) const {
    return flesh.has(x, y) && flesh.skins(x, y).shown == part;
  }

  /// A limb's colours never go to the trunk behind it.
  VOXSCOPE_HD bool may_lend(Vec2i from, int x, int y) const {
    return outline.is_own(from.x, from.y) &&
           (flesh.skins(x, y).shown < kBones || flesh.skins(from.x, from.y).shown >= kBones);
  }

  /// The outline's rim is mixed with the room, and may hold a whole strip of it. So a cube on the rim, or one
  /// near it that looks like what lies outside, takes its colour from further in.
  VOXSCOPE_HD Vec3i seen_colour(int x, int y) const {
    const auto is_inside = [&](int column, int row) {
      return !outline.has(column, row) || outline.is_own(column, row);
    };
    const auto colour_within = [&](int reach) {
      const Vec2i from = inwards(x, y, reach, is_inside);
      return channels_of(
                 (may_lend(from, x, y) ? outline.sightings(from.x, from.y) : outline.sightings(x, y)).figure)
          .as<float>();
    };
    const int reach = 2 + whole_part(0.014F * metre);
    const Vec3f own = colour_within(1 + whole_part(0.003F * metre)), inner = colour_within(reach);
    float unlike_room = 1000;
    VOXSCOPE_UNROLL
    for (int side = 0; side < 4; ++side) {
      const Vec2i at{x + (side < 2 ? 2 * side - 1 : 0) * reach, y + (side < 2 ? 0 : 2 * side - 5) * reach};
      if (is_inside(at.x, at.y)) continue;
      const Sighting& outside = outline.sightings(at.x, at.y);
      unlike_room =
          lesser(unlike_room,
                 length(channels_of(outside.label != 0 ? outside.figure : outside.ground).as<float>() - own));
    }
    const float doubt =
        ramp(unlike_room, 110, 60) * ramp(length(inner - own) / (unlike_room + 1), 0.7F, 1.6F);
    return (mix(own, inner, doubt) + thrice(0.5F)).as<int>();
  }

  /// Whether a change of colour may be a hand that has outrun its landmarks.
  VOXSCOPE_HD bool is_stray_hand(int x, int y, Rgba remembered) const {
    const auto hue_of = [](Rgba colour) { return to_unit(colour) * (1 / (0.1F + length(to_unit(colour)))); };
    const Rgba seen = outline.sightings(x, y).figure;
    if (length(to_unit(seen) - to_unit(remembered)) < 0.05F) return false;
    bool is_stray = false;
    VOXSCOPE_UNROLL
    for (int side = 0; side < 2; ++side) {
      const Vec3f skin = hue_of(before.swatches[kHandSwatches + side].shown);
      is_stray = is_stray ||
                 (length(flat(hands[side].centre - centre_of(x, y))) < hands[side].radius + 0.08F * metre &&
                  length(hue_of(seen) - skin) < length(hue_of(remembered) - skin) - 0.015F);
    }
    return is_stray;
  }

  VOXSCOPE_HD void paint_sheet(int x, int y, int layer) const {
    Skin& skin = flesh.skins(x, y);
    const int part = kTrunk + layer;
    const auto bit = static_cast<u8>(1U << layer);
    const auto had = [&](int column, int row) {
      return before.exists() && before.has(column, row) && before.columns(column, row).spans[layer].exists();
    };
    const Vec2i origin{x - moves[layer].x, y - moves[layer].y};
    const bool remembers = had(origin.x, origin.y) && (before.skins(origin.x, origin.y).was_seen & bit) != 0;
    if (remembers && (skin.shown != part ||
                      (layer == TrunkLayer &&
                       is_stray_hand(x, y, before.skins(origin.x, origin.y).colours[layer].shown)))) {
      skin.colours[layer] = before.skins(origin.x, origin.y).colours[layer];
      skin.was_seen |= bit;
      return;
    }
    Vec3i colour = picture_at({centre_of(x, y).x, centre_of(x, y).y});
    if (skin.shown == part) {
      colour = seen_colour(x, y);
      skin.was_seen |= bit;
    } else {
      colour = blend_nearest(
          x, y, flesh.columns.extent, 2, [&](int column, int row) { return shows(column, row, part); },
          [&](int column, int row) { return seen_colour(column, row); }, colour);
    }
    // A mean over time would smear what moves.
    const bool is_still = origin.x == x && origin.y == y;
    skin.colours[layer] =
        is_still && had(x, y) ? before.skins(x, y).colours[layer].towards(colour) : SteadyColour::of(colour);
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    VOXSCOPE_UNROLL
    for (int layer = 0; layer < kSheets; ++layer)
      if (flesh.columns(x, y).spans[layer].exists()) paint_sheet(x, y, layer);

    Skin& skin = flesh.skins(x, y);
    if (skin.shown >= kBones) return;
    const bool continues = before.exists() && before.skins(x, y).shown < kBones;
    const Vec2i source{whole_part(skin.source.x), whole_part(skin.source.y)};
    const Vec3i colour =
        hand_of(skin.shown) >= 0
            ? picture_at(skin.source)
            : (outline.is_own(source.x, source.y) ? seen_colour(source.x, source.y) : seen_colour(x, y));
    skin.colours[LimbLayer] =
        continues ? before.skins(x, y).colours[LimbLayer].towards(colour) : SteadyColour::of(colour);
  }
};

}  // namespace voxscope::bodies
