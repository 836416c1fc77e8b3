#pragma once

#include "gpu/channels/planes.hpp"

namespace voxscope {

constexpr int kFilterSpan = 8;

/// A difference on the display's scale, in stored values.
VOXSCOPE_HD u32 stored_difference(u32 shown, WhiteLevel white) { return shown * white.value() / 255; }

/// A 3x3 binomial blur in which a neighbour across an edge counts as the centre.
template <class T>
struct SmoothSpan {
  static constexpr u32 kEdge = 20;
  using Span = Pack<T, kFilterSpan>;
  using Sum = std::conditional_t<sizeof(T) == 1, u16, u32>;

  Planes<const T> from;
  Planes<T> to;
  WhiteLevel white;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kFilterSpan;
    const auto edge = static_cast<T>(stored_difference(kEdge, white));
    Span centre[3];
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) centre[c] = Span::load(from.channel[c].row(y) + x);

    Sum sums[3][kFilterSpan] = {};
    const auto add = [&](const Span& red, const Span& green, const Span& blue, Sum weight) {
      VOXSCOPE_UNROLL
      for (int i = 0; i < kFilterSpan; ++i) {
        const T gap =
            greater(distance(red.at[i], centre[0].at[i]),
                    greater(distance(green.at[i], centre[1].at[i]), distance(blue.at[i], centre[2].at[i])));
        sums[0][i] += weight * (gap <= edge ? red.at[i] : centre[0].at[i]);
        sums[1][i] += weight * (gap <= edge ? green.at[i] : centre[1].at[i]);
        sums[2][i] += weight * (gap <= edge ? blue.at[i] : centre[2].at[i]);
      }
    };
    VOXSCOPE_UNROLL
    for (int dy = -1; dy <= 1; ++dy) {
      const int row = clamped(y + dy, 0, from.size().height - 1);
      const Neighbours<T, kFilterSpan> red(from.channel[0], x, row);
      const Neighbours<T, kFilterSpan> green(from.channel[1], x, row);
      const Neighbours<T, kFilterSpan> blue(from.channel[2], x, row);
      const Sum weight = dy == 0 ? 2 : 1;
      add(red.left, green.left, blue.left, weight);
      add(red.centre, green.centre, blue.centre, 2 * weight);
      add(red.right, green.right, blue.right, weight);
    }

    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      Span result;
      VOXSCOPE_UNROLL
      for (int i = 0; i < kFilterSpan; ++i) result.at[i] = static_cast<T>((sums[c][i] + 8) >> 4);
      if (c < to.count()) result.store(to.channel[c].row(y) + x);
    }
  }
};

/// Holds each pixel at its earlier value until it moves by more than noise would.
template <class T>
struct SteadySpan {
  using Span = Pack<T, kFilterSpan>;

  Planes<const T> fresh, held;
  Planes<T> to;
  u32 dead_band;
  WhiteLevel white;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kFilterSpan;
    const auto band = static_cast<T>(stored_difference(dead_band, white));
    Span now[3];
    Span before[3];
    Span gap{};
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      now[c] = Span::load(fresh.channel[c].row(y) + x);
      before[c] = Span::load(held.channel[c].row(y) + x);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kFilterSpan; ++i)
        gap.at[i] = greater(gap.at[i], distance(now[c].at[i], before[c].at[i]));
    }
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      VOXSCOPE_UNROLL
      for (int i = 0; i < kFilterSpan; ++i) now[c].at[i] = gap.at[i] <= band ? before[c].at[i] : now[c].at[i];
      if (c < to.count()) now[c].store(to.channel[c].row(y) + x);
    }
  }
};

}  // namespace voxscope
