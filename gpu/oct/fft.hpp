#pragma once

#include "core/base/portable.hpp"
#include "gpu/oct/small_transform.hpp"

// A Stockham FFT of 256 to 8192 points in two or three passes, shared out among workers that hold 32
// points each. Worker w of W holds points w, w + W, w + 2W, ... before every pass and after the last,
// so one transform can follow another with no exchange. On the GPU a worker is a thread and `V` is
// float; the CPU loops over the workers, with a line in each lane of `V`.

namespace voxscope::oct {

constexpr int kWorkerPoints = 32;

template <class V>
using Points = Complex<V>[kWorkerPoints];

/// The length of the transforms that the passes before this one have finished.
VOXSCOPE_HD constexpr int span_of(int pass) { return 1 << (5 * pass); }

/// A pass's radix, or 1 if the transform needs no such pass.
VOXSCOPE_HD constexpr int radix_of(int pass, int points) {
  return clamped(points / span_of(pass), 1, kWorkerPoints);
}

/// Where the table has exp(-2 pi i leg position / (span radix)), for the second pass and the third.
VOXSCOPE_HD constexpr int twiddle_index(int span, int leg, int position) {
  return (span == span_of(1) ? 0 : span_of(2)) + leg * span + position;
}

/// One worker's part of a pass.
template <int kRadix, class V>
VOXSCOPE_HD void fft_pass(Points<V>& points, int worker, int workers, int span, const Factor* twiddles) {
  constexpr int kGroups = kWorkerPoints / kRadix;
  VOXSCOPE_UNROLL
  for (int group = 0; group < kGroups; ++group) {
    const int position = (worker + group * workers) & (span - 1);
    Complex<V> legs[kRadix];
    Complex<V> results[kRadix];
    VOXSCOPE_UNROLL
    for (int leg = 0; leg < kRadix; ++leg) {
      legs[leg] = points[group + leg * kGroups];
      if (span > 1 && leg > 0) legs[leg] = times(legs[leg], twiddles[twiddle_index(span, leg, position)]);
    }
    small_transform<kRadix, 1>(legs, results);
    VOXSCOPE_UNROLL
    for (int leg = 0; leg < kRadix; ++leg) points[group + leg * kGroups] = results[leg];
  }
}

/// After a pass that is not the last, the place in the line of a worker's first point. Its others
/// follow `span` apart.
VOXSCOPE_HD int first_destination(int worker, int span) {
  return (worker & -span) * kWorkerPoints + (worker & (span - 1));
}

}  // namespace voxscope::oct
