#pragma once

#include "gpu/segment/foreground/cut.hpp"
#include "gpu/segment/foreground/seeds.hpp"

// Judges each connected piece of the cut as a whole, and learns the scene from what is left.

namespace voxscope::foreground {

struct Piece {
  u32 area;
  u32 alive;          ///< Cells that have lately changed, or held a face.
  u32 vouched;        ///< Cells whose side the scene bears out, or in the background the faces.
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
      if (keys(x, y) == KeySides::kFigure) {
        add_figure(sum, x, y);
      } else if (memory(x, y).trusted() || memory(x, y).hint < 2 * kBit) {
        ++sum.vouched;
      }
      if (x + 1 < end && labels(x + 1, y) == labels(x, y)) continue;
      Piece& piece = pieces[labels(x, y)];
      atomic_add(&piece.area, sum.area);
      if (sum.alive > 0) atomic_add(&piece.alive, sum.alive);
      if (sum.soft_outline > 0) atomic_add(&piece.soft_outline, sum.soft_outline);
      if (sum.vouched > 0) atomic_add(&piece.vouched, sum.vouched);
      if (sum.frame_outline > 0) atomic_add(&piece.frame_outline, sum.frame_outline);
      if (sum.scene_outline > 0) atomic_add(&piece.scene_outline, sum.scene_outline);
      sum = {};
    }
  }

  VOXSCOPE_HD void add_figure(Piece& sum, int x, int y) const {
    const Memory cell = memory(x, y);
    const int clear = lighting->clear_contrast();
    const bool differs = cell.trusted() && contrast(*tones(x, y), *expected(x, y)) > clear;
    if (differs) ++sum.vouched;
    if (cell.life > 0) ++sum.alive;
    VOXSCOPE_UNROLL
    for (int side = 0; side < 4; ++side) {
      const Vec2i step = side < 2 ? Vec2i{2 * side - 1, 0} : Vec2i{0, 2 * side - 5};
      if (nearest(keys, x + step.x, y + step.y) == KeySides::kFigure) continue;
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

/// Drops specks, ghosts and what nothing vouches for, and fills small holes.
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
    if (keys(x, y) == KeySides::kFigure) {
      // A piece that is in view already may shrink a little further, so that it does not blink.
      const bool large = piece.area > (cell.figure ? speck * 2 / 3 : speck);
      cell.figure = large && is_real(piece);
    } else {
      cell.figure = piece.area <= speck || (piece.area <= 16 * speck && piece.vouched * 2 < piece.area);
    }
    if (!cell.moved) cell.look_figure = cell.figure;
  }

  VOXSCOPE_HD bool is_real(const Piece& piece) const {
    if (piece.frame_outline < piece.scene_outline) return false;
    if (piece.alive * 64 > piece.area) return true;
    // What has long been still must differ from the scene, and stand out nearly all round.
    return piece.vouched * 16 > piece.area &&
           (recorded || piece.frame_outline > 3 * (piece.scene_outline + piece.soft_outline));
  }
};

/// Where a cell lies, for the pass over the pixels.
enum class Zone : u8 { Outside, Inside, OutsideEdge, InsideEdge };
VOXSCOPE_HD bool is_inside(Zone zone) { return zone == Zone::Inside || zone == Zone::InsideEdge; }
VOXSCOPE_HD bool on_edge(Zone zone) { return zone >= Zone::OutsideEdge; }

inline const NamedKernel kLearn{"foreground.learn", "mask", kernels::kTile};

/// Of its neighbours a cell reads only `figure`, which this leaves alone.
struct LearnScene {
  DeviceView<const Triple> colours, tones, expected;
  Field<const std::int16_t> costs;
  const Lighting* lighting;
  bool recorded;
  bool searched;  ///< A face search has begun on this frame.
  DeviceView<Memory> memory;
  DeviceView<Zone> zones;

  VOXSCOPE_HD void operator()(int x, int y) const {
    Memory& cell = memory(x, y);
    const Vec3i tone = *tones(x, y);
    const int clear = lighting->clear_contrast();
    const Vec3i seen = lighting->unexposed(*colours(x, y));
    if (searched) {
      cell.sought = Triple::of(seen);
      cell.sought_figure = cell.figure;
    }
    bool edge = false;
    bool seamless = false;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 9; ++i) {
      const Vec2i step{i % 3 - 1, i / 3 - 1};
      if (nearest(memory, x + step.x, y + step.y).figure == cell.figure) continue;
      edge = true;
      seamless = seamless || contrast(*nearest(tones, x - step.x, y - step.y),
                                      *nearest(tones, x + step.x, y + step.y)) < clear / 2;
    }
    if (cell.figure) {
      zones(x, y) = edge ? Zone::InsideEdge : Zone::Inside;
      // An outline where the picture has no edge is more likely a ghost's than a figure's.
      constexpr int kErosion = 32;
      if (seamless && !recorded) cell.trust = static_cast<u8>(greater(cell.trust - kErosion, 0));
      return;
    }
    zones(x, y) = edge ? Zone::OutsideEdge : Zone::Outside;
    if (!edge) learn(cell, seen, contrast(tone, *expected(x, y)) <= clear, costs.at(x, y, kByColour));
  }

  VOXSCOPE_HD void learn(Memory& cell, Vec3i seen, bool matches, int by_colour) const {
    constexpr int kGrowth = 8;
    constexpr int kDecay = 4;
    constexpr int kFramesToFollow = 32;
    if (cell.trust == 0) {
      cell.scene = Triple::of(seen);
      cell.trust = kGrowth;
    } else if (matches) {
      const auto towards = [](int gap) {
        return (gap + (gap < 0 ? 1 - kFramesToFollow : kFramesToFollow - 1)) / kFramesToFollow;
      };
      const Vec3i gap = seen - *cell.scene;
      cell.scene = Triple::of(*cell.scene + Vec3i{towards(gap.x), towards(gap.y), towards(gap.z)});
      // What seems to be the scene where a body should be may well be part of that body.
      constexpr int kTrustInBody = 64;
      constexpr int kClearly = -4 * kBit;
      const int most = cell.hint <= kNoHint ? kFullTrust
                                            : kTrustInBody + (kFullTrust - kTrustInBody) *
                                                                 clamped(by_colour, kClearly, 0) / kClearly;
      if (cell.trust < most) cell.trust = static_cast<u8>(lesser(cell.trust + kGrowth, most));
    } else if (!recorded) {
      cell.trust = static_cast<u8>(greater(cell.trust - kDecay, 0));
    }
  }
};

}  // namespace voxscope::foreground
