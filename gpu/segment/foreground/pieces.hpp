#pragma once

#include "gpu/segment/foreground/sunlight.hpp"

// Judges each connected piece of the cut as a whole, and learns the scene from what is left.

namespace voxscope::foreground {

struct Piece {
  u32 area;
  u32 by_person;      ///< Places where it borders on somebody.
  u32 frame_outline;  ///< Places where the outline is an edge in the frame and not in the scene.
  u32 scene_outline;  ///< And the reverse, as round the place that something has left.
  u32 soft_outline;   ///< Places where it is no edge in the frame.
};

inline const NamedKernel kTally{"foreground.tally", "mask", {8, 8}};

struct TallyPieces {
  static constexpr int kSpan = 8;
  DeviceView<const u32> labels;
  DeviceView<const u8> keys;
  DeviceView<const Triple> tones, expected;
  DeviceView<const Memory> memory;
  const Lighting* lighting;
  Piece* pieces;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int end = lesser((span + 1) * kSpan, labels.extent.x);
    Piece sum{};
    for (int x = span * kSpan; x < end; ++x) {
      ++sum.area;
      if (keys(x, y) != 0) add_outline(sum, x, y);
      if (x + 1 < end && labels(x + 1, y) == labels(x, y)) continue;
      Piece& piece = pieces[labels(x, y)];
      atomic_add(&piece.area, sum.area);
      if (sum.soft_outline > 0) atomic_add(&piece.soft_outline, sum.soft_outline);
      if (sum.by_person > 0) atomic_add(&piece.by_person, sum.by_person);
      if (sum.frame_outline > 0) atomic_add(&piece.frame_outline, sum.frame_outline);
      if (sum.scene_outline > 0) atomic_add(&piece.scene_outline, sum.scene_outline);
      sum = {};
    }
  }

  VOXSCOPE_HD void add_outline(Piece& sum, int x, int y) const {
    const Memory cell = memory(x, y);
    const int clear = lighting->clear_contrast();
    VOXSCOPE_UNROLL
    for (int side = 0; side < 4; ++side) {
      const Vec2i step = side < 2 ? Vec2i{2 * side - 1, 0} : Vec2i{0, 2 * side - 5};
      const u8 beside = nearest(keys, x + step.x, y + step.y);
      if (beside == 0) ++sum.by_person;
      if (keys(x, y) != KeySides::kObject || beside != KeySides::kBackground) continue;
      // Cells on the outline are mixed, so look one further on each side.
      const auto edge_in = [&](DeviceView<const Triple> view) {
        return contrast(*nearest(view, x - step.x, y - step.y),
                        *nearest(view, x + 2 * step.x, y + 2 * step.y));
      };
      const int in_frame = edge_in(tones);
      const int in_scene = cell.trust > 0 ? edge_in(expected) : 0;
      if (in_frame > 2 * in_scene + clear) ++sum.frame_outline;
      if (in_frame <= clear) ++sum.soft_outline;
      if (in_scene > 2 * in_frame + clear) ++sum.scene_outline;
    }
  }
};

inline const NamedKernel kKeep{"foreground.keep", "mask", kernels::kTile};

/// Drops specks, ghosts and what has no clear outline, and fills small holes.
struct KeepPieces {
  DeviceView<const u32> labels;
  DeviceView<const u8> keys;
  const Piece* pieces;
  bool recorded;
  DeviceView<Memory> memory;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const auto speck = static_cast<u32>(labels.size().area() / 800);
    const Piece piece = pieces[labels(x, y)];
    Memory& cell = memory(x, y);
    if (keys(x, y) == KeySides::kObject) {
      // A piece that is in view already may shrink a little further, so that it does not blink.
      const bool is_large = piece.area > (cell.object ? speck * 2 / 3 : speck);
      cell.object = is_large && piece.frame_outline >= piece.scene_outline &&
                    (recorded || piece.frame_outline >= piece.soft_outline);
    } else {
      cell.object = !cell.person && piece.area <= speck && piece.by_person == 0;
    }
  }
};

/// Where a cell lies, for the pass over the pixels.
enum class Zone : u8 { Outside, Inside, OutsideEdge, InsideEdge };
VOXSCOPE_HD bool is_inside(Zone zone) { return zone == Zone::Inside || zone == Zone::InsideEdge; }
VOXSCOPE_HD bool on_edge(Zone zone) { return zone >= Zone::OutsideEdge; }

inline const NamedKernel kLearn{"foreground.learn", "mask", kernels::kTile};

/// Of its neighbours a cell reads only `object` and `person`, which this leaves alone.
struct LearnScene {
  DeviceView<const Triple> colours, tones, expected;
  const Lighting* lighting;
  bool recorded;
  int ticks;  ///< Thirtieths of a second since the frame before.
  DeviceView<Memory> memory;
  DeviceView<Zone> zones;

  VOXSCOPE_HD void operator()(int x, int y) const {
    Memory& cell = memory(x, y);
    bool edge = false;
    bool by_person = false;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 9; ++i) {
      const Memory& other = nearest(memory, x + i % 3 - 1, y + i / 3 - 1);
      edge = edge || other.object != cell.object;
      by_person = by_person || other.person;
    }
    // A person's cell beside an object is the object's too, so that no gap parts them.
    if (cell.object || (cell.person && edge)) {
      zones(x, y) = edge ? Zone::InsideEdge : Zone::Inside;
    } else {
      zones(x, y) = edge ? Zone::OutsideEdge : Zone::Outside;
    }
    const bool matches = contrast(*tones(x, y), *expected(x, y)) <= lighting->clear_contrast();
    // Somebody who looks just like the scene was taken for it.
    if (cell.person && matches) cell.trust = 0;
    if (!cell.object && !edge && !by_person) learn(cell, lighting->unexposed(*colours(x, y)), matches);
  }

  VOXSCOPE_HD void learn(Memory& cell, Vec3i seen, bool matches) const {
    constexpr int kGrowth = 8;
    constexpr int kDecay = 4;
    constexpr int kTicksToFollow = 32;
    if (cell.trust == 0) {
      cell.scene = Triple::of(seen);
      cell.trust = kGrowth;
    } else if (matches) {
      const auto towards = [&](int gap) {
        return (gap * ticks + (gap < 0 ? 1 - kTicksToFollow : kTicksToFollow - 1)) / kTicksToFollow;
      };
      const Vec3i gap = seen - *cell.scene;
      cell.scene = Triple::of(*cell.scene + Vec3i{towards(gap.x), towards(gap.y), towards(gap.z)});
      cell.trust = static_cast<u8>(lesser(cell.trust + kGrowth * ticks, kFullTrust));
    } else if (!recorded) {
      cell.trust = static_cast<u8>(greater(cell.trust - kDecay * ticks, 0));
    }
  }
};

}  // namespace voxscope::foreground
