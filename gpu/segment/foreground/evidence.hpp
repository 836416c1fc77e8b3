#pragma once

#include "gpu/segment/foreground/cut.hpp"
#include "gpu/segment/foreground/seeds.hpp"

// Weighs, for each cell, how much better a figure explains its colour than the scene does.

namespace voxscope::foreground {

/// A histogram of tones for the background, and one for the figures. After them come their totals, and
/// how many of the cells under a strong hint have stayed and moved.
struct Palette {
  static constexpr int kSide = 16;
  static constexpr int kBins = kSide * kSide * kSide;
  static constexpr int kCounts = 2 * (kBins + 2);
  /// Positions count in this part of a bin.
  static constexpr int kFine = 8;
  const u32* counts;

  VOXSCOPE_HD static int bent(int chroma) {
    // Most things are nearly grey, so the bins are narrowest there.
    constexpr int kBend = 160;
    return (kSide - 1) * kFine / 2 + chroma * (kSide * kFine * 5 / 8) / (magnitude(chroma) + kBend);
  }
  VOXSCOPE_HD static Vec3i position_of(Vec3i tone) {
    constexpr int kLast = (kSide - 1) * kFine - 1;
    constexpr int kLightnessStep = 50;
    return {clamped(tone.x * kFine / kLightnessStep, 0, kLast), clamped(bent(tone.y), 0, kLast),
            clamped(bent(tone.z), 0, kLast)};
  }
  VOXSCOPE_HD static int slot(int bin, bool figure) { return 2 * bin + (figure ? 1 : 0); }
  VOXSCOPE_HD static int bin_at(Vec3i at) {
    return (at.x / kFine * kSide + at.y / kFine) * kSide + at.z / kFine;
  }

  /// The logarithm of a tone's share of the background (x) and of the figures (y).
  VOXSCOPE_HD Vec2i likelihoods(Vec3i tone) const {
    const Vec3i at = position_of(tone);
    const Vec3i part{at.x % kFine, at.y % kFine, at.z % kFine};
    const int first = bin_at(at);
    Vec2i sum;
    VOXSCOPE_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3i step{corner >> 2, (corner >> 1) & 1, corner & 1};
      const int weight = (step.x != 0 ? part.x : kFine - part.x) * (step.y != 0 ? part.y : kFine - part.y) *
                         (step.z != 0 ? part.z : kFine - part.z);
      const int bin = first + (step.x * kSide + step.y) * kSide + step.z;
      sum.x += weight * static_cast<int>(counts[slot(bin, false)]);
      sum.y += weight * static_cast<int>(counts[slot(bin, true)]);
    }
    return {share(sum.x, static_cast<int>(counts[slot(kBins, false)])),
            share(sum.y, static_cast<int>(counts[slot(kBins, true)]))};
  }

  /// No tone is impossible, and with few cells to go by all are about as likely.
  VOXSCOPE_HD static int share(int weighted, int total) {
    constexpr int kCell = kFine * kFine * kFine;
    constexpr int kRarest = 4096;
    constexpr int kImagined = 128;
    constexpr int kUsualBins = 512;
    return log_bits(weighted + total * kCell / kRarest + kImagined * kCell / kUsualBins) -
           log_bits((total + kImagined) * kCell);
  }
};

/// Counts only colours that the scene or a face vouches for. Otherwise a wall that somebody has just
/// uncovered would be learnt as theirs, and stay.
struct BinTones {
  DeviceView<const Triple> tones, expected, looks;
  DeviceView<const Memory> memory;
  const Lighting* lighting;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int /*z*/, const Count& count) const {
    const auto add = [&](Vec3i tone, bool figure, bool sure) {
      // A limb on the wrong side would vouch for its own colour, so doubtful cells count for less.
      constexpr int kThin = 4;
      if (!sure && (x + 2 * y) % kThin != 0) return;
      constexpr int kHalf = Palette::kFine / 2;
      count(Palette::slot(Palette::bin_at(Palette::position_of(tone) + Vec3i{kHalf, kHalf, kHalf}), figure));
      count(Palette::slot(Palette::kBins, figure));
    };
    const Memory cell = memory(x, y);
    const Vec3i tone = *tones(x, y);
    const Vec3i scene = *expected(x, y);
    if (cell.trust > 0 || !cell.figure) add(cell.trust > 0 ? scene : tone, false, cell.hint <= kNoHint);
    constexpr int kDeepestShadow = 160;
    const int clear = lighting->clear_contrast();
    const int darker = scene.x - tone.x;
    const bool shadow = darker > 0 && darker < kDeepestShadow &&
                        contrast({scene.x, tone.y, tone.z}, scene) < clear + darker / 4;
    if (cell.figure && cell.trusted() && contrast(tone, scene) > clear && !shadow) {
      add(tone, true, true);
    } else if (cell.look_figure && cell.hint > kNoHint) {
      add(*looks(x, y), true, cell.hint >= kBit);
    }
    if (cell.look_figure && cell.hint >= kBit) count(Palette::slot(Palette::kBins + 1, cell.moved));
  }
};

inline const NamedKernel kWeigh{"foreground.weigh", "mask", kernels::kTile};

struct WeighCell {
  DeviceView<const Triple> tones, expected;
  DeviceView<const Memory> memory;
  const Lighting* lighting;
  Palette palette;
  Field<std::int16_t> costs;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i tone = *tones(x, y);
    weigh(x, y, tone);
    VOXSCOPE_UNROLL
    for (int link = 0; link < kLinks; ++link) {
      const Vec2i step = step_of(link);
      const bool inside = tones.extent.contains({x + step.x, y + step.y, 0});
      const int bond = inside ? bond_across(contrast(tone, *tones(x + step.x, y + step.y))) : 0;
      costs.at(x, y, link) = static_cast<std::int16_t>(step.x != 0 && step.y != 0 ? bond * 181 / 256 : bond);
    }
  }

  /// The cost of an outline between two cells, which is low along an edge of the picture.
  VOXSCOPE_HD int bond_across(int edge) const {
    constexpr int kFirmest = 10 * kBit;
    constexpr int kLoosest = kBit / 3;
    constexpr int kSoftEdge = 16;
    const int soft = kSoftEdge + lighting->noise;
    return kLoosest + kFirmest * soft * soft / (soft * soft + edge * edge);
  }

  /// The logarithm of how likely the scene is to show a tone, on the palette's scale.
  VOXSCOPE_HD int match(int x, int y, Vec3i tone) const {
    constexpr int kPerfect = 2 * kBit;
    constexpr int kSlack = 4;
    constexpr int kShadow = 4 * kBit;
    constexpr int kShadowSlope = 24;
    const Vec3i scene = *expected(x, y);
    // The slightest shake changes a cell on an edge.
    const int slack = kSlack + lighting->noise / 2 + slope_at(expected, x, y) / 32;
    const int darker = scene.x - tone.x;
    const int tint = contrast({0, tone.y, tone.z}, {0, scene.y, scene.z});
    const int lit = (magnitude(darker) / 2 + tint) * kBit / slack;
    const int shaded =
        kShadow + darker * kBit / kShadowSlope + tint * kBit / (slack + magnitude(darker) / 16);
    return kPerfect - (darker > 0 ? lesser(lit, shaded) : lit);
  }

  /// A cell that has changed doubts its hint: a little for a gesture, and wholly if the body has moved.
  VOXSCOPE_HD int hint_of(const Memory& cell) const {
    if (!cell.moved) return cell.hint;
    if (!cell.look_figure) return clamped<int>(cell.hint, -kBit / 2, kBit / 2);
    constexpr int kLeastDoubt = kBit;
    constexpr int kMostDoubt = 8 * kBit;
    const auto stayed = static_cast<int>(palette.counts[Palette::slot(Palette::kBins + 1, false)]);
    const auto moved = static_cast<int>(palette.counts[Palette::slot(Palette::kBins + 1, true)]);
    return greater(cell.hint - kLeastDoubt - kMostDoubt * moved / (stayed + moved + 1), kNoHint);
  }

  /// The palettes know nothing of place: dark hair is like a dark chair across the room. So a tone
  /// speaks for the background only as far as the background close by shows it too.
  VOXSCOPE_HD int claim_of_surroundings(int x, int y, Vec3i tone) const {
    constexpr int kAlike = 28;
    constexpr int kReach = 5;
    constexpr int kLeastClaim = kBit / 2;
    constexpr int kPerMatch = 3 * kBit;
    int likeness = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 24; ++i) {
      // Three rings of eight.
      const int spot = i % 8 < 4 ? i % 8 : i % 8 + 1;
      const int radius = kReach << (i / 8);
      const int column = clamped(x + (spot % 3 - 1) * radius, 0, tones.extent.x - 1);
      const int row = clamped(y + (spot / 3 - 1) * radius, 0, tones.extent.y - 1);
      const Memory& other = memory(column, row);
      if (!other.figure && other.hint <= -kBit / 2)
        likeness += greater(kAlike - contrast(tone, *tones(column, row)), 0);
    }
    return kLeastClaim + likeness * kPerMatch / kAlike;
  }

  VOXSCOPE_HD void weigh(int x, int y, Vec3i tone) const {
    constexpr int kMostByColour = 5 * kBit;
    constexpr int kMostByScene = 6 * kBit;
    constexpr int kSurprise =
        8 * kBit;  // How much rarer than usual a colour of the room is in the wrong place.
    constexpr int kHabit = kBit / 2;
    const Memory cell = memory(x, y);
    const Vec2i likely = palette.likelihoods(tone);
    constexpr int kFamiliar = -9 * kBit;
    int by_colour = clamped(likely.y - likely.x, -kMostByColour, kMostByColour);
    int hint = hint_of(cell);
    if (by_colour < kBit && cell.hint > kNoHint && cell.trust < kFullTrust) {
      const int claim = claim_of_surroundings(x, y, tone);
      by_colour = greater(by_colour, -claim);
      // A figure's colour that nothing near could have uncovered is still the figure.
      if (likely.y > kFamiliar) hint = greater(hint, lesser<int>(cell.hint, kBit) - claim);
    }
    by_colour += hint;
    const int by_scene =
        clamped(likely.y - greater(match(x, y, tone), likely.x - kSurprise), -kMostByScene, kMostByScene);
    const int evidence =
        by_colour + (by_scene - by_colour) * cell.trust / kFullTrust + (cell.figure ? kHabit : -kHabit);
    costs.at(x, y, kByColour) = static_cast<std::int16_t>(by_colour);
    costs.at(x, y, kEvidence) = static_cast<std::int16_t>(evidence);
  }
};

}  // namespace voxscope::foreground
