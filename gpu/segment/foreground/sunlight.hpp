#pragma once

#include "gpu/segment/foreground/cut.hpp"
#include "gpu/segment/foreground/lighting.hpp"

// Tells a patch of sunlight from a pale object: the scene's own edges show through light.

namespace voxscope::foreground {

constexpr int kClipped = 248 * kLevel;

/// A cell's colour now, and as the empty scene would have it.
struct CellColours {
  DeviceView<const Triple> colours;
  DeviceView<const Memory> memory;
  const Lighting* lighting;

  VOXSCOPE_HD Vec3i now(int x, int y) const { return *nearest(colours, x, y); }
  VOXSCOPE_HD Vec3i scene(int x, int y) const { return lighting->exposed(*nearest(memory, x, y).scene); }
  /// In fixed-point bits.
  VOXSCOPE_HD int brightening(int x, int y) const { return tone_of(now(x, y)).x - tone_of(scene(x, y)).x; }
};

inline const NamedKernel kBright{"foreground.bright", "mask", kernels::kTile};

/// Marks the cells of the cut that daylight could explain: off the surface, or as glare in the lens.
struct MarkBright {
  CellColours cells;
  Field<const std::int16_t> cut;
  DeviceView<u8> bright;

  VOXSCOPE_HD static bool is_white_or_warm(Vec3i light) {
    const int most = greater(light.x, greater(light.y, light.z));
    // Dark wood has no blue to gain.
    return 3 * light.x > 2 * most && 2 * light.y > most && 4 * light.z > -most;
  }

  VOXSCOPE_HD bool may_be_sunlit(int x, int y) const {
    const Vec3i now = cells.now(x, y), scene = cells.scene(x, y), added = now - scene;
    if (greater(now.x, greater(now.y, now.z)) > kClipped)
      return lesser(added.x, lesser(added.y, added.z)) >= 0;
    return is_white_or_warm(added) || is_white_or_warm(added * kBit / (scene + thrice(8 * kLevel)));
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    bright(x, y) = cut.at(x, y, kSide) > 0 && !cells.memory(x, y).person && may_be_sunlit(x, y) ? 1 : 0;
  }
};

/// Connected bright cells. Each pair of counts is for light and against it.
struct Patch {
  u32 edges_kept, edges_hidden;
  u32 by_scene, by_figure;  ///< Along its outline.
  u32 faint, glaring;       ///< Of a sample of its cells.

  VOXSCOPE_HD bool is_light() const {
    constexpr u32 kFewestEdges = 8;
    if (edges_kept + edges_hidden >= kFewestEdges) return edges_kept > edges_hidden;
    // On a plain surface, only a part of a figure or a great brightness speaks against it.
    return by_scene > by_figure && faint >= glaring;
  }
};

inline const NamedKernel kPatches{"foreground.patches", "mask", kernels::kTile};

struct TallyPatches {
  CellColours cells;
  Field<const std::int16_t> cut;
  DeviceView<const u32> labels;
  Patch* patches;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 label = labels(x, y);
    if (label == 0) return;
    Patch& patch = patches[label];
    if (x % 3 == 0 && y % 3 == 0)
      atomic_add(cells.brightening(x, y) > kBit ? &patch.glaring : &patch.faint, 1U);
    VOXSCOPE_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      const Vec2i a{x - 1 + axis, y - axis}, b{x + 1 - axis, y + axis};
      const bool has_a = is_within(a, label, patch), has_b = is_within(b, label, patch);
      if (has_a && has_b) compare_edges(a, b, patch);
    }
  }

  /// Counts the place if it lies beyond the patch's outline.
  VOXSCOPE_HD bool is_within(Vec2i at, u32 label, Patch& patch) const {
    if (!labels.extent.contains({at.x, at.y, 0})) return false;
    if (labels(at.x, at.y) == label) return true;
    const bool is_figure = cut.at(at.x, at.y, kSide) > 0 || cells.memory(at.x, at.y).person;
    atomic_add(is_figure ? &patch.by_figure : &patch.by_scene, 1U);
    return false;
  }

  VOXSCOPE_HD void compare_edges(Vec2i a, Vec2i b, Patch& patch) const {
    constexpr int kFaintestEdge = 3 * 6 * kLevel;
    const Vec3i now_a = cells.now(a.x, a.y), now_b = cells.now(b.x, b.y);
    const Vec3i step = cells.scene(a.x, a.y) - cells.scene(b.x, b.y);
    int in_scene = 0, in_frame = 0;
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (greater(now_a[c], now_b[c]) > kClipped) continue;
      in_scene += magnitude(step[c]);
      in_frame += step[c] < 0 ? now_b[c] - now_a[c] : now_a[c] - now_b[c];
    }
    if (in_scene > kFaintestEdge)
      atomic_add(2 * in_frame > in_scene ? &patch.edges_kept : &patch.edges_hidden, 1U);
  }
};

inline const NamedKernel kSides{"foreground.sides", "mask", kernels::kTile};

/// Keys for labeling the pieces on both sides of the cut. Light is background, and people are in neither.
struct KeySides {
  static constexpr u8 kBackground = 1;
  static constexpr u8 kObject = 2;
  Field<const std::int16_t> cut;
  DeviceView<const u8> covered;
  DeviceView<const u32> bright;  ///< The labels of the patches.
  const Patch* patches;
  DeviceView<u8> keys;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const bool is_light = bright(x, y) != 0 && patches[bright(x, y)].is_light();
    const u8 side = cut.at(x, y, kSide) > 0 && !is_light ? kObject : kBackground;
    keys(x, y) = covered(x, y) != 0 ? 0 : side;
  }
};

}  // namespace voxscope::foreground
