#pragma once

#include "gpu/segment/foreground/cells.hpp"

// Finds the outline that best trades the cells' evidence against its own cost: a minimum cut, by
// Chambolle and Pock's primal-dual steps. Each frame goes on from the flows of the one before.

namespace voxscope::foreground {

/// A cell is linked to 8 neighbours, and owns the links to the right and to the row below.
constexpr int kLinks = 4;
VOXSCOPE_HD constexpr Vec2i step_of(int link) { return link == 0 ? Vec2i{1, 0} : Vec2i{link - 2, 1}; }

// The first layers of the costs are the links' bonds, and those of a cut are the flows along them.
constexpr int kEvidence = kLinks;
constexpr int kCostLayers = kLinks + 1;
constexpr int kSide = kLinks;       ///< From -kWholly in the background to kWholly in an object.
constexpr int kAhead = kLinks + 1;  ///< That, one step further on.
constexpr int kCutLayers = kLinks + 2;
constexpr int kWholly = 2 * kBit;

constexpr int kCutSpan = 8;

/// Layers of values for each cell, inside a margin of zeros, so that no step tests for the border.
template <class T>
struct Field {
  DeviceView<T> layers;

  static constexpr Size3 extent_for(Size2 cells, int count) {
    return {round_up(cells.width, kCutSpan) + 2 * kCutSpan, cells.height + 2, count};
  }
  VOXSCOPE_HD T& at(int x, int y, int layer) const { return layers(x + kCutSpan, y + 1, layer); }
};

inline const NamedKernel kCut{"foreground.cut", "mask", {8, 8}};

struct StepCut {
  using Value = std::int16_t;
  using Span = Pack<Value, kCutSpan>;
  Field<const Value> costs, before;
  Field<Value> after;

  /// A span that starts at most one cell from a multiple of its length.
  VOXSCOPE_HD static Span load(Field<const Value> field, int x, int shift, int y, int layer) {
    const Value* first = &field.at(x, y, layer);
#ifdef __CUDA_ARCH__
    // A GPU loads only aligned vectors.
    const Span aligned = Span::load(first);
    Span span;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kCutSpan; ++i)
      span.at[i] = i + shift >= 0 && i + shift < kCutSpan ? aligned.at[i + shift] : first[i + shift];
    return span;
#else
    return Span::load(first + shift);
#endif
  }

  /// The new flows along a link of each cell of a span.
  VOXSCOPE_HD Span flows(int x, int shift, int y, int link, const Span& from, const Span& to) const {
    const Span bond = load(costs, x, shift, y, link);
    Span flow = load(before, x, shift, y, link);
    VOXSCOPE_LANES
    for (int i = 0; i < kCutSpan; ++i) {
      const auto pull = static_cast<Value>(static_cast<Value>(to.at[i] - from.at[i]) >> 1);
      flow.at[i] =
          clamped(static_cast<Value>(flow.at[i] + pull), static_cast<Value>(-bond.at[i]), bond.at[i]);
    }
    return flow;
  }

  VOXSCOPE_HD void follow(int x, int y, int link, const Span& own, Span& force) const {
    const Vec2i step = step_of(link);
    const Span out = flows(x, 0, y, link, own, load(before, x, step.x, y + step.y, kAhead));
    // The neighbour works this out too, which saves a launch.
    const Span in = flows(x, -step.x, y - step.y, link, load(before, x, -step.x, y - step.y, kAhead), own);
    out.store(&after.at(x, y, link));
    VOXSCOPE_LANES
    for (int i = 0; i < kCutSpan; ++i) force.at[i] = static_cast<Value>(force.at[i] + out.at[i] - in.at[i]);
  }

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kCutSpan;
    Span ahead = load(before, x, 0, y, kAhead);
    Span side = load(before, x, 0, y, kSide);
    Span force = load(costs, x, 0, y, kEvidence);
    follow(x, y, 0, ahead, force);
    follow(x, y, 1, ahead, force);
    follow(x, y, 2, ahead, force);
    follow(x, y, 3, ahead, force);
    const Value wholly = kWholly;
    VOXSCOPE_LANES
    for (int i = 0; i < kCutSpan; ++i) {
      const auto push = static_cast<Value>(static_cast<Value>(force.at[i] + 4) >> 3);
      const Value next = clamped<Value>(static_cast<Value>(side.at[i] + push), -wholly, wholly);
      ahead.at[i] = static_cast<Value>(2 * next - side.at[i]);
      side.at[i] = next;
    }
    side.store(&after.at(x, y, kSide));
    ahead.store(&after.at(x, y, kAhead));
  }
};

}  // namespace voxscope::foreground
