#pragma once

#include "gpu/segment/foreground/cut.hpp"
#include "gpu/segment/foreground/lighting.hpp"

// Weighs, for each cell, whether an object explains its colour better than the scene does.

namespace voxscope::foreground {

inline const NamedKernel kWeigh{"foreground.weigh", "mask", kernels::kTile};

/// Writes a cell's evidence and bonds, and carries its memory into the present frame.
struct WeighCell {
  DeviceView<const Triple> tones, expected;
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
    // Shade is everywhere, and patches of light are taken out later.
    const int lit = ((darker > 0 ? darker / 2 : -darker * 3 / 4) + tint) * kBit / slack;
    const int shaded =
        kShadow + darker * kBit / kShadowSlope + tint * kBit / (slack + magnitude(darker) / 16);
    return clamped((darker > 0 ? lesser(lit, shaded) : lit) - kUnexplained, -kMost, kMost);
  }
};

}  // namespace voxscope::foreground
