#pragma once

#include "core/base/portable.hpp"

#include <numbers>
#include <utility>

namespace voxscope::oct {

// Transforms of a few dozen points in registers, for any count whose prime factors are small.

template <class V>
struct alignas(2 * sizeof(V)) Complex {
  V re, im;
};
using Factor = Complex<float>;

template <class V>
VOXSCOPE_HD Complex<V> times(const Complex<V>& a, Factor b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// The cosine of `step` / `steps` of a turn. The standard one cannot run in the compiler.
VOXSCOPE_HD constexpr float cosine(int step, int steps) {
  const double angle = 2 * std::numbers::pi * (step % steps) / steps;
  double sum = 0, term = 1;
  for (int n = 1; n < 60; n += 2) sum += term, term *= -angle * angle / (n * (n + 1));
  return static_cast<float>(sum);
}

template <int kStep, int kSteps>
constexpr float kCosine = cosine(kStep, kSteps);
template <int kStep, int kSteps>
constexpr float kSine = cosine(4 * kStep + 3 * kSteps, 4 * kSteps);

/// Turns `b`, and replaces the two with their sum and difference. That is six fused multiply-adds, where
/// turning first would take eight operations.
template <class V>
VOXSCOPE_HD void butterfly(Complex<V>& a, Complex<V>& b, Factor turn) {
  const Complex<V> sum{a.re + b.re * turn.re - b.im * turn.im, a.im + b.im * turn.re + b.re * turn.im};
#ifdef __CUDA_ARCH__
  // Left to itself, the compiler makes two additions of each.
  b = {fmaf(a.re, 2, -sum.re), fmaf(a.im, 2, -sum.im)};
#else
  b = {a.re * 2.0F - sum.re, a.im * 2.0F - sum.im};
#endif
  a = sum;
}

/// The same, turning back by a part of a turn.
template <int kStep, int kSteps, class V>
VOXSCOPE_HD void butterfly(Complex<V>& a, Complex<V>& b) {
  if constexpr (kStep == 0 || 4 * kStep == kSteps) {
    const Complex<V> turned = kStep == 0 ? b : Complex<V>{b.im, -b.re};
    b = {a.re - turned.re, a.im - turned.im};
    a = {a.re + turned.re, a.im + turned.im};
  } else {
    butterfly(a, b, {kCosine<kStep, kSteps>, -kSine<kStep, kSteps>});
  }
}

/// Bins k and p - k of a prime count p, which share their products. The points come folded about the first.
template <int kPrime, int kBin, int kStride, class V, int... kPairs>
VOXSCOPE_HD void mirrored_bins(const Complex<V>& first, const Complex<V>* sums, const Complex<V>* differences,
                               Complex<V>* to, std::integer_sequence<int, kPairs...> /*pairs*/) {
  const Complex<V> even{(first.re + ... + (sums[kPairs].re * kCosine<kBin*(kPairs + 1), kPrime>)),
                        (first.im + ... + (sums[kPairs].im * kCosine<kBin*(kPairs + 1), kPrime>))};
  const Complex<V> odd{(... + (differences[kPairs].im * kSine<kBin*(kPairs + 1), kPrime>)),
                       (... + (differences[kPairs].re * kSine<kBin*(kPairs + 1), kPrime>))};
  to[kBin * kStride] = {even.re + odd.re, even.im - odd.im};
  to[(kPrime - kBin) * kStride] = {even.re - odd.re, even.im + odd.im};
}

/// The odd counterpart of `butterfly`, in place on points that lie `kStride` apart.
template <int kPrime, int kStep, int kStride, class V, int... kPairs>
VOXSCOPE_HD void odd_butterfly(Complex<V>* points, std::integer_sequence<int, kPairs...> pairs) {
  constexpr int kSteps = kPrime * kStride;
  Complex<V> low[]{points[(kPairs + 1) * kStride]...};
  Complex<V> high[]{points[(kPrime - 1 - kPairs) * kStride]...};
  if constexpr (kStep > 0) {
    ((low[kPairs] =
          times(low[kPairs], {kCosine<kStep*(kPairs + 1), kSteps>, -kSine<kStep*(kPairs + 1), kSteps>})),
     ...);
    ((high[kPairs] = times(high[kPairs], {kCosine<kStep*(kPrime - 1 - kPairs), kSteps>,
                                          -kSine<kStep*(kPrime - 1 - kPairs), kSteps>})),
     ...);
  }
  const Complex<V> first = points[0];
  const Complex<V> sums[]{{low[kPairs].re + high[kPairs].re, low[kPairs].im + high[kPairs].im}...};
  const Complex<V> differences[]{{low[kPairs].re - high[kPairs].re, low[kPairs].im - high[kPairs].im}...};
  points[0] = {(first.re + ... + sums[kPairs].re), (first.im + ... + sums[kPairs].im)};
  (mirrored_bins<kPrime, kPairs + 1, kStride>(first, sums, differences, points, pairs), ...);
}

template <int kPrime, class V, int... kSteps>
VOXSCOPE_HD void join_parts(Complex<V>* points, std::integer_sequence<int, kSteps...> /*steps*/) {
  constexpr int kPart = sizeof...(kSteps);
  if constexpr (kPrime == 2) {
    (butterfly<kSteps, 2 * kPart>(points[kSteps], points[kSteps + kPart]), ...);
  } else {
    (odd_butterfly<kPrime, kSteps, kPart>(points + kSteps, std::make_integer_sequence<int, kPrime / 2>{}),
     ...);
  }
}

/// The transform of `kCount` points that lie `kStride` apart.
template <int kCount, int kStride, class V>
VOXSCOPE_HD void small_transform(const Complex<V>* from, Complex<V>* to) {
  if constexpr (kCount == 1) {
    *to = *from;
  } else {
    constexpr int kPrime = kCount % 2 == 0 ? 2 : (kCount % 3 == 0 ? 3 : (kCount % 5 == 0 ? 5 : kCount));
    constexpr int kPart = kCount / kPrime;
    VOXSCOPE_UNROLL
    for (int part = 0; part < kPrime; ++part)
      small_transform<kPart, kPrime * kStride>(from + part * kStride, to + part * kPart);
    join_parts<kPrime>(to, std::make_integer_sequence<int, kPart>{});
  }
}

}  // namespace voxscope::oct
