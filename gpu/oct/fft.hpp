#pragma once

#include "core/portable.hpp"

// A Stockham FFT of 256 to 8192 points in two or three passes, shared out among workers that hold 32
// points each. Worker w of W holds points w, w + W, w + 2W, ... before every pass and after the last,
// so one transform can follow another with no exchange. On the GPU a worker is a thread and `V` is
// float; the CPU loops over the workers, with a line in each lane of `V`.

namespace voxscope::oct {

constexpr int kWorkerPoints = 32;

template <class V>
struct alignas(2 * sizeof(V)) Complex {
  V re, im;
};
using Factor = Complex<float>;

template <class V>
using Points = Complex<V>[kWorkerPoints];

template <class V>
VOXSCOPE_HD Complex<V> times(const Complex<V>& a, Factor b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// The cosine of 0 to 16 thirty-seconds of a turn. Unrolling makes each use a literal.
VOXSCOPE_HD float cosine(int step) {
  constexpr float kQuarter[]{
      1, 0.98078528F, 0.92387953F, 0.83146961F, 0.70710678F, 0.55557023F, 0.38268343F, 0.19509032F, 0};
  return step <= 8 ? kQuarter[step] : -kQuarter[16 - step];
}

/// Turns `b` back by `step` thirty-seconds, and replaces the two with their sum and difference.
template <class V>
VOXSCOPE_HD void butterfly(Complex<V>& a, Complex<V>& b, int step) {
  if (step % 8 == 0) {
    const Complex<V> turned = step == 0 ? b : Complex<V>{b.im, -b.re};
    b = {a.re - turned.re, a.im - turned.im};
    a = {a.re + turned.re, a.im + turned.im};
    return;
  }
  // Six fused multiply-adds, where turning first would take eight operations.
  const float cos = cosine(step);
  const float sin = cosine(step < 8 ? 8 - step : step - 8);
  const Complex<V> sum{a.re + b.re * cos + b.im * sin, a.im + b.im * cos - b.re * sin};
  b = {a.re * 2.0F - sum.re, a.im * 2.0F - sum.im};
  a = sum;
}

/// The transform of `kCount` points that lie `kStride` apart.
template <int kCount, int kStride, class V>
VOXSCOPE_HD void small_transform(const Complex<V>* from, Complex<V>* to) {
  if constexpr (kCount == 1) {
    *to = *from;
  } else {
    constexpr int kHalf = kCount / 2;
    small_transform<kHalf, 2 * kStride>(from, to);
    small_transform<kHalf, 2 * kStride>(from + kStride, to + kHalf);
    VOXSCOPE_UNROLL
    for (int k = 0; k < kHalf; ++k) butterfly(to[k], to[k + kHalf], k * (kWorkerPoints / kCount));
  }
}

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
