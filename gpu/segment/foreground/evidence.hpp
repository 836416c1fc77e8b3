#pragma once

#include "gpu/segment/foreground/cut.hpp"
#include "gpu/segment/foreground/lighting.hpp"

// Weighs, for each cell, whether an object explains its colour better than the scene does, in any light.

namespace voxscope::foreground {

inline const NamedKernel kWeigh{"foreground.weigh", "mask", kernels::kTile};

/// Writes a cell's evidence and bonds, and carries its memory into the present frame.
struct WeighCell {
  DeviceView<const Triple> colours, tones, expected;
  DeviceView<const u8> covered;
  DeviceView<const Memory> before;
  const Lighting* lighting;
  bool recorded;
  DeviceView<Memory> memory;
  Field<std::int16_t> costs;

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr int kUnknown = -kBit, kHabit = kBit / 4;
    Memory cell = before(x, y);
    cell.person = covered(x, y) != 0;
    if (lighting->upset && !recorded) cell.trust = 0;
    memory(x, y) = cell;
    const int evidence = kUnknown + (evidence_at(x, y) - kUnknown) * cell.trust / kFullTrust;
    costs.at(x, y, kEvidence) = static_cast<std::int16_t>(evidence + (cell.object ? kHabit : -kHabit));
    VOXSCOPE_UNROLL
    for (int link = 0; link < kLinks; ++link) {
      const Vec2i step = step_of(link);
      const bool inside = tones.extent.contains({x + step.x, y + step.y, 0});
      const int bond = inside ? bond_across(contrast(*tones(x, y), *tones(x + step.x, y + step.y))) : 0;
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

  VOXSCOPE_HD int evidence_at(int x, int y) const {
    constexpr int kSlack = 4, kShadow = 2 * kBit, kShadowSlope = 28;
    constexpr int kUnexplained = 8 * kBit, kMost = 6 * kBit;
    const Vec3i tone = *tones(x, y), scene = *expected(x, y);
    // The slightest shake changes a cell on an edge.
    const int slack = kSlack + lighting->noise / 2 + slope_at(expected, x, y) / 32;
    const int darker = scene.x - tone.x;
    const int tint = contrast({0, tone.y, tone.z}, {0, scene.y, scene.z});
    const int lit = (magnitude(darker) / 2 + tint) * kBit / slack;
    const int shaded =
        kShadow + darker * kBit / kShadowSlope + tint * kBit / (slack + magnitude(darker) / 16);
    const int evidence = clamped((darker > 0 ? lesser(lit, shaded) : lit) - kUnexplained, -kMost, kMost);
    if (evidence <= 0 || !may_be_sunlit(x, y)) return evidence;
    // The cut spreads the word of a few such cells over all that looks like them.
    return hides_an_edge(x, y, {1, 0}) || hides_an_edge(x, y, {0, 1}) ? kMost : 0;
  }

  VOXSCOPE_HD Vec3i scene_at(int x, int y) const { return lighting->exposed(*nearest(before, x, y).scene); }
  VOXSCOPE_HD static bool is_clipped(Vec3i colour) {
    return greater(colour.x, greater(colour.y, colour.z)) > 248 * kLevel;
  }
  VOXSCOPE_HD static bool is_white_or_warm(Vec3i light) {
    const int most = greater(light.x, greater(light.y, light.z));
    return 3 * light.x > 2 * most && 2 * light.y > most && light.z > 0;
  }

  /// Whether daylight could have made the cell this much brighter: off the surface, or as glare in the lens.
  VOXSCOPE_HD bool may_be_sunlit(int x, int y) const {
    constexpr int kBrightest = kBit;
    const Vec3i now = *nearest(colours, x, y), scene = scene_at(x, y);
    const int brighter = nearest(tones, x, y).x - nearest(expected, x, y).x;
    if (brighter <= 0 || brighter > kBrightest) return false;
    const Vec3i added = now - scene;
    if (is_clipped(now)) return lesser(added.x, lesser(added.y, added.z)) >= 0;
    return is_white_or_warm(added) || is_white_or_warm(added * kBit / (scene + thrice(8 * kLevel)));
  }

  /// Light makes the scene's edges stronger, unless they are clipped. An object covers them.
  VOXSCOPE_HD bool hides_an_edge(int x, int y, Vec2i step) const {
    constexpr int kFaintestEdge = 3 * 8 * kLevel;
    const Vec2i a{x - step.x, y - step.y}, b{x + step.x, y + step.y};
    const Vec3i now_a = *nearest(colours, a.x, a.y), now_b = *nearest(colours, b.x, b.y);
    const int in_scene = magnitude(dot(scene_at(a.x, a.y) - scene_at(b.x, b.y), thrice(1)));
    return in_scene > kFaintestEdge && 3 * magnitude(dot(now_a - now_b, thrice(1))) < in_scene &&
           !is_clipped(now_a) && !is_clipped(now_b);
  }
};

}  // namespace voxscope::foreground
