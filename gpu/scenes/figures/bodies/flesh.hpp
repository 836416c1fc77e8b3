#pragma once

#include "gpu/scenes/figures/bodies/skeleton.hpp"
#include "gpu/scenes/figures/sightings.hpp"

// A body as the device holds it.

namespace voxscope::bodies {

/// A bone's solid is a row of balls, each of which fits the outline where it is.
constexpr int kBeads = 12;

/// A run of cubes along z, from `low` up to but without `high`.
struct Span {
  std::int16_t low = 0, high = 0;
  u8 back_part = kNoPart, front_part = kNoPart;

  VOXSCOPE_HD bool exists() const { return high > low; }

  /// At least one cube.
  VOXSCOPE_HD static Span of(float back, float front, int part) {
    const int low = whole_part(back + 0.5F);
    return {static_cast<std::int16_t>(low),
            static_cast<std::int16_t>(greater(whole_part(front + 0.5F), low + 1)), static_cast<u8>(part),
            static_cast<u8>(part)};
  }
};

/// The trunk and the head are each one sheet, with a front and a back.
enum Layer { TrunkLayer, HeadLayer, LimbLayer };
constexpr int kSheets = 2, kLimbSpans = 4;

/// All that a body has behind one cube of the frame.
struct alignas(4) Column {
  std::array<Span, kSheets + kLimbSpans> spans;  ///< By layer, and the limbs from front to back.
};

/// A sheet's surface is where (z - middle) squared equals `square`, which unlike the depth has no cliffs.
struct Sheet {
  float middle = 0, square = 0;
};

/// What a column looks like.
struct Skin {
  std::array<Sheet, kSheets> sheets{};
  std::array<SteadyColour, kSheets + 1> colours{};  ///< Of each sheet's front, and of the foremost limb's.
  float veil = 0;                                   ///< The z of the foremost limb whose colours may be here.
  Vec2f source;                                     ///< Where the foremost limb's colour is taken from.
  u8 shown = kNoPart;     ///< The part whose colours the picture has here, if that is certain.
  bool is_loose = false;  ///< Its limb is no bone, but a piece of the outline beside one.
  u8 was_seen = 0;        ///< A bit for each layer whose colour is no guess.
};

/// The colour of a place on the body, for the sides of it that the camera cannot see.
struct Swatch {
  SteadyColour seen{};
  float evidence = 0;  ///< How much of that colour was in sight.
  float seen_s = 0;    ///< For how long. A mere glimpse is forgotten again, since it may be of the room.
  Rgba shown{};

  VOXSCOPE_HD bool is_known() const { return evidence > 0; }
};

// The trunk has bands, from the head down. The arms and legs have a swatch for each bead.
constexpr int kBands = 64;
constexpr float kFirstBandMetres = -0.2F, kBandMetres = 0.025F;
constexpr int kBeadSwatches = 0, kBandSwatches = kHands * kBeads, kHandSwatches = kBandSwatches + kBands;
constexpr int kSkinSwatch = kHandSwatches + 2, kHairSwatch = kSkinSwatch + 1, kNapeSwatch = kHairSwatch + 1;
constexpr int kSwatches = kNapeSwatch + 1;

/// How a bone lies to a column.
struct Crossing {
  float gap = 1e9F;  ///< From the column to its solid. Negative within.
  Ball nearest;
  float back = 1e9F, front = -1e9F;

  VOXSCOPE_HD bool is_solid() const { return front > back; }

  /// Only `share` of the ball's radius is solid.
  VOXSCOPE_HD void add(Ball ball, Vec3f column, float share) {
    constexpr float kThinnest = 0.72F;  // Half a cube's diagonal: anything thinner falls apart.
    const float away = length(flat(ball.centre - column));
    gap = lesser(away - ball.radius, gap);
    const float radius = greater(share * ball.radius, kThinnest);
    if (away >= radius) return;
    const float half = sqrtf(radius * radius - away * away);
    back = lesser(ball.centre.z - half, back), front = greater(ball.centre.z + half, front);
  }
};

/// Without data where there is no such body.
struct Flesh {
  DeviceView<Column> columns;
  DeviceView<Skin> skins;
  DeviceView<Ball> beads;  ///< A row for each bone.
  DeviceView<Swatch> swatches;

  VOXSCOPE_HD bool exists() const { return columns.data != nullptr; }
  VOXSCOPE_HD bool has(int x, int y) const { return columns.extent.contains({x, y, 0}); }
};

/// Whose each cube of the frame is, as one person sees it.
struct Outline {
  DeviceView<Sighting> sightings;
  u8 own;     ///< Their key.
  u8 nearer;  ///< The keys of those who stand before them.

  VOXSCOPE_HD bool has(int x, int y) const { return sightings.extent.contains({x, y, 0}); }
  VOXSCOPE_HD bool is_own(int x, int y) const { return has(x, y) && sightings(x, y).key == own; }
  /// Whether most of the cubes within two strides are theirs, which is not so in a tatter of the outline.
  VOXSCOPE_HD bool is_mostly_own(int x, int y, int stride) const {
    int count = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 25; ++i) {
      const int column = clamped(x + (i % 5 - 2) * stride, 0, sightings.extent.x - 1);
      const int row = clamped(y + (i / 5 - 2) * stride, 0, sightings.extent.y - 1);
      count += (sightings(column, row).key & (own | nearer)) != 0 ? 1 : 0;
    }
    return count > 11;
  }
  VOXSCOPE_HD bool is_behind_somebody(int x, int y) const {
    return has(x, y) && (sightings(x, y).key & nearer) != 0;
  }
  /// Whether they may be there without being seen.
  VOXSCOPE_HD bool is_blocked(int x, int y) const { return !has(x, y) || is_behind_somebody(x, y); }
};

VOXSCOPE_HD Vec3f centre_of(int x, int y) {
  return {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0};
}

}  // namespace voxscope::bodies
