#pragma once

#include <array>

#include "gpu/segment/foreground/lighting.hpp"

// Turns faces into hints of where bodies are, and brings each cell's memory up to the present frame.

namespace voxscope::foreground {

constexpr int kMostFaces = 8;
/// The frames for which a change of colour, and a face, vouch for a cell.
constexpr int kChangeLife = 60;
constexpr int kFaceLife = 1800;
/// The hint far from any face.
constexpr int kNoHint = -2 * kBit;
/// And far from a face that was found.
constexpr int kFarHint = -4 * kBit;

/// The expected outline of a person, from the box of their face.
struct Body {
  static constexpr int kSubcell = 16;
  /// Places on the body count in this part of the face's width, from its centre.
  static constexpr int kFace = 100;
  Vec2i centre;  ///< In 1/kSubcell of a cell, like the width.
  int width;
  bool sure;  ///< The face is a clear one, or the search before found it too.

  VOXSCOPE_HD Vec2i place_of(int x, int y) const {
    constexpr int kFar = 50 * kFace;
    return {lesser(magnitude(x * kSubcell + kSubcell / 2 - centre.x) * kFace / width, kFar),
            clamped((y * kSubcell + kSubcell / 2 - centre.y) * kFace / width, -kFar, kFar)};
  }
  VOXSCOPE_HD Vec2i cell_at(Vec2i place) const {
    return {(centre.x + place.x * width / kFace) / kSubcell, (centre.y + place.y * width / kFace) / kSubcell};
  }

  VOXSCOPE_HD static int hypotenuse(int a, int b) {
    return greater(greater(a, b), (greater(a, b) * 7 + lesser(a, b) * 4) / 8);
  }
  /// How far a place lies inside a box with round corners. It is negative outside.
  VOXSCOPE_HD static int depth_in(Vec2i place, int half_width, int top, int bottom, int radius) {
    const int across = place.x - (half_width - radius);
    const int along = greater(top + radius - place.y, place.y - (bottom - radius));
    return radius - (across > 0 && along > 0 ? hypotenuse(across, along) : greater(across, along));
  }

  /// The evidence for a figure: strong deep inside the outline, none on it, and against outside it.
  VOXSCOPE_HD static int hint_at(Vec2i place) {
    constexpr int kSure = 5 * kBit;
    constexpr int kHalfWidth = 135;
    constexpr int kHeadDoubt = 6;
    constexpr int kTrunkDoubt = 14;
    constexpr int kShoulders = 74;
    const int head = greater(depth_in(place, 50, -78, 60, 48), depth_in(place, 28, 0, 200, 10));
    const int trunk = depth_in(place, kHalfWidth, kShoulders, 800, 75);
    // People lean, sit and stand behind things, so the outline is less sure further from the face.
    const int below = greater(place.y - 200, 0);
    const int trunk_hint = trunk * kBit / (kTrunkDoubt + below / 16);
    const int hint = greater(head * kBit / kHeadDoubt, lesser(trunk_hint, kSure * 200 / (200 + below)));
    // Hair and arms often lie outside.
    return hint > 0 ? lesser(hint, kSure) : greater(hint / 2, kFarHint);
  }
};

struct Bodies {
  std::array<Body, kMostFaces> at;
  int count;
};

/// What a face means for the figures that are known.
enum class Verdict : int {
  Ignored,  ///< Part of the scene, such as a portrait.
  Known,
  New,  ///< Somebody who was taken for the scene.
};

inline const NamedKernel kStart{"foreground.start", "mask", kernels::kTile};

/// Makes up the frame before a start, from its own colours or from a recording of the empty scene.
struct StartCell {
  DeviceView<const Triple> colours;
  bool recorded;
  DeviceView<Memory> memory;
  Lighting* lighting;

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr int kUsualNoise = 4;
    const Triple colour = colours(x, y);
    memory(x, y) = {colour, colour, colour, kNoHint, 0, static_cast<u8>(recorded ? kFullTrust : 0),
                    false,  false,  false,  false};
    if (x == 0 && y == 0) *lighting = {{kGainOne, kGainOne, kGainOne}, kUsualNoise, 0, false};
  }
};

inline const NamedKernel kJudge{"foreground.faces", "mask", {32}};

struct JudgeFace {
  Bodies bodies;
  DeviceView<const Memory> memory;
  bool starts;
  Verdict* verdicts;

  VOXSCOPE_HD void operator()(int index) const {
    const Body body = bodies.at[index];
    const Verdict at_start = body.sure ? Verdict::New : Verdict::Ignored;
    verdicts[index] = starts ? at_start : judge(body);
  }

  /// By the figures as they were in the picture that was searched.
  VOXSCOPE_HD Verdict judge(const Body& body) const {
    constexpr int kSamples = 5;
    int face = 0;
    int chest = 0;
    int alive = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSamples * kSamples; ++i) {
      const Vec2i step{i % kSamples - kSamples / 2, i / kSamples - kSamples / 2};
      const Vec2i on_face = body.cell_at({step.x * 15, step.y * 18});
      const Vec2i on_chest = body.cell_at({step.x * 25, 160 + step.y * 20});
      const Memory& cell = nearest(memory, on_face.x, on_face.y);
      face += cell.sought_figure ? 1 : 0;
      alive += cell.life > 0 ? 1 : 0;
      chest += nearest(memory, on_chest.x, on_chest.y).sought_figure ? 1 : 0;
    }
    constexpr int kMost = kSamples * kSamples / 2;
    if (face > kMost && chest > kMost) return Verdict::Known;
    return body.sure && alive >= kSamples ? Verdict::New : Verdict::Ignored;
  }
};

inline const NamedKernel kRecall{"foreground.recall", "mask", kernels::kTile};

struct RecallCell {
  DeviceView<const Triple> colours, tones;
  DeviceView<const Memory> memory_before;
  const Lighting* lighting;
  Bodies bodies;
  const Verdict* verdicts;
  bool recorded;
  DeviceView<Memory> memory;
  DeviceView<Triple> looks;  ///< The tone of each cell's `look`.

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i tone = *tones(x, y);
    Memory cell = memory_before(x, y);
    if (cell.life > 0) --cell.life;
    if (differs(tone, cell.sought)) cell.life = greater<u16>(cell.life, kChangeLife);
    if (bodies.count > 0) seed(cell, x, y);
    if (lighting->upset && !recorded) forget_scene(cell, Triple::of(lighting->unexposed(*colours(x, y))));
    const Vec3i look = tone_of(lighting->exposed(*cell.look));
    looks(x, y) = Triple::of(look);
    cell.moved = contrast(tone, look) > lighting->clear_contrast();
    if (cell.moved && !cell.figure) {
      // What the hint was about has gone.
      cell.hint = static_cast<std::int16_t>(greater(cell.hint - kBit / 16, lesser<int>(cell.hint, kNoHint)));
      cell.life = lesser<u16>(cell.life, kChangeLife);
    }
    memory(x, y) = cell;
  }

  VOXSCOPE_HD bool differs(Vec3i tone, Triple remembered) const {
    return contrast(tone, tone_of(lighting->exposed(*remembered))) > lighting->clear_contrast();
  }

  /// A figure that only the scene had shown up keeps its colours, and is found by those.
  VOXSCOPE_HD static void forget_scene(Memory& cell, Triple now) {
    if (cell.figure && cell.trusted() && cell.hint < 0) {
      cell.look = now;
      cell.look_figure = true;
      cell.hint = 0;
    }
    cell.trust = 0;
  }

  VOXSCOPE_HD void seed(Memory& cell, int x, int y) const {
    int hint = kFarHint;
    bool any = false;
    bool figure = cell.sought_figure;
    for (int i = 0; i < bodies.count; ++i) {
      if (verdicts[i] == Verdict::Ignored) continue;
      any = true;
      const Vec2i place = bodies.at[i].place_of(x, y);
      const int own = Body::hint_at(place);
      hint = greater(hint, own);
      if (verdicts[i] == Verdict::New && own > kNoHint) {
        cell.trust = 0;
        cell.figure = cell.figure || own > 0;
        figure = figure || own > 0;
      }
      if (place.x < Body::kFace / 2 && magnitude(place.y) < Body::kFace / 2) cell.life = kFaceLife;
    }
    if (!any) return;
    // A search may miss one face of several, so a hint that still fits fades slowly.
    const bool fits = !cell.moved && cell.figure;
    cell.hint = static_cast<std::int16_t>(fits ? greater(hint, cell.hint - kBit / 2) : hint);
    cell.look = cell.sought;
    cell.look_figure = figure;
  }
};

inline const NamedKernel kGrey{"foreground.grey", "mask", kernels::kTile};

/// The small grey picture in which faces are sought.
struct ShrinkToGrey {
  Planes<const u8> frame;
  int side;
  DeviceView<u8> grey;

  VOXSCOPE_HD void operator()(int x, int y) const {
    u32 sum = 0;
    for (int row = y * side; row < (y + 1) * side; ++row) {
      for (int column = x * side; column < (x + 1) * side; ++column) sum += frame.luma_at(column, row);
    }
    grey(x, y) = static_cast<u8>(sum / (side * side));
  }
};

}  // namespace voxscope::foreground
