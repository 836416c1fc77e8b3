#pragma once

#include "gpu/networks/arithmetic.hpp"

// What each thread of a GPU does in a layer. The layers are so small that latency bounds them, so the work is
// spread thinly, a thread starts all its loads before it waits for one, and none waits at a barrier.
// Tests run these on the CPU as well.

namespace voxscope {

/// Neighbouring channels, which one instruction loads.
template <int kCount>
struct alignas(kCount * sizeof(float)) ChannelVector {
  float values[kCount];

  VOXSCOPE_HD float operator[](int i) const { return values[i]; }

#define VOXSCOPE_EACH_CHANNEL(name, Second, expression)              \
  friend VOXSCOPE_HD ChannelVector name(ChannelVector a, Second b) { \
    VOXSCOPE_ALWAYS_UNROLL                                           \
    for (int i = 0; i < kCount; ++i) a.values[i] = (expression);     \
    return a;                                                        \
  }
  VOXSCOPE_EACH_CHANNEL(operator+, ChannelVector, a[i] + b[i])
  VOXSCOPE_EACH_CHANNEL(operator*, ChannelVector, a[i] * b[i])
  VOXSCOPE_EACH_CHANNEL(operator+, float, a[i] + b)
  VOXSCOPE_EACH_CHANNEL(operator*, float, a[i] * b)
  VOXSCOPE_EACH_CHANNEL(lesser, ChannelVector, voxscope::lesser(a[i], b[i]))
  VOXSCOPE_EACH_CHANNEL(greater, ChannelVector, voxscope::greater(a[i], b[i]))
#undef VOXSCOPE_EACH_CHANNEL
};
using ChannelQuad = ChannelVector<4>;

// One thread's share.
constexpr int kConvolvedPixels = 2;
constexpr int kMostRoundsAtOnce = 3;
constexpr int kFilteredPixels = 4;
constexpr int kFilteredChannels = 1;

/// One thread of a convolution. Up to 32 neighbouring lanes share four channels of a few pixels. In each
/// round every lane takes four of the terms, and at the end the lanes add their sums together.
template <bool kPointwise, int kRounds>
struct ConvolvingThread {
  const LayerStep& step;
  int item, thread;
  int lanes = 1 << step.lanes_log2;
  int lane = thread & (lanes - 1);
  Divisor::Result place = step.vectors.divide(thread >> step.lanes_log2);
  int first_pixel = place.quotient * kConvolvedPixels;
  int last_pixel = step.out.shape.pixels() - 1;
  LayerEnd<ChannelQuad> end{step, item, place.remainder * 4};
  /// The first lanes store a pixel each.
  int own_pixel = first_pixel + lane % kConvolvedPixels;
  ChannelQuad residual = end.residual_at(lesser(own_pixel, last_pixel));
  ChannelQuad sums[kConvolvedPixels]{};

  /// Pixels and terms past the last repeat it. The first are not stored, and the second have no weight.
  VOXSCOPE_HD ChannelQuad operand(int i, int term_quad) const {
    const int pixel = lesser(first_pixel + i, last_pixel);
    if constexpr (kPointwise) {
      const int channel = lesser(term_quad, step.in_quads.value() - 1) * 4;
      return load_channels<ChannelQuad>(step.at(step.in, item, pixel, channel));
    }
    const auto [tap, quad] = step.in_quads.divide(term_quad);
    const auto [row, column] = step.window_size.divide(tap);
    const Vec2i corner = step.corner_of(pixel);
    const int x = corner.x + column, y = corner.y + row;
    ChannelQuad values{};
    if (step.covers(x, y))
      values = load_channels<ChannelQuad>(step.at(step.in, item, y * step.in.shape.width + x, quad * 4));
    return values;
  }

  VOXSCOPE_HD void sum_terms() {
    const int pitch = step.vectors.value() * lanes * 4;
    const float* own_weights = step.constants + (step.weights + (place.remainder * lanes + lane) * 4);
    for (int round = 0; round < step.rounds; round += kRounds) {
      ChannelQuad weights[kRounds * 4], values[kConvolvedPixels * kRounds];
      VOXSCOPE_UNROLL
      for (int i = 0; i < kConvolvedPixels * kRounds; ++i)
        values[i] = operand(i / kRounds, (round + i % kRounds) * lanes + lane);
      VOXSCOPE_UNROLL
      for (int term = 0; term < kRounds * 4; ++term)
        weights[term] = load_channels<ChannelQuad>(own_weights + (round * 4 + term) * pitch);
      VOXSCOPE_ALWAYS_UNROLL
      for (int term = 0; term < kRounds * 4; ++term) {
        VOXSCOPE_ALWAYS_UNROLL
        for (int i = 0; i < kConvolvedPixels; ++i)
          sums[i] = sums[i] + weights[term] * values[i * kRounds + term / 4][term % 4];
      }
    }
  }

  /// Takes all lanes' sum for `own_pixel`.
  VOXSCOPE_HD void store(ChannelQuad sum) const {
    if (lane < kConvolvedPixels && own_pixel <= last_pixel) end.store(own_pixel, sum, residual);
  }
};

/// Calls `visit.template operator()<kPointwise, kRounds>()` for a convolution.
template <class Visit>
void with_convolving_thread(const LayerStep& step, const Visit& visit) {
  if (step.window.size > 1) return visit.template operator()<false, kMostRoundsAtOnce>();
  if (step.rounds % 3 == 0) return visit.template operator()<true, 3>();
  if (step.rounds % 2 == 0) return visit.template operator()<true, 2>();
  visit.template operator()<true, 1>();
}

template <int kSize, int kStride>
struct FilterChannels {
  LayerStep step;

  VOXSCOPE_HD void operator()(int thread, int item) const {
    const auto [run, vector] = step.vectors.divide(thread);
    const auto [y, x] = step.runs.divide(run);
    filter_run<ChannelVector<kFilteredChannels>, kSize, kStride, kFilteredPixels>(
        step, item, x * kFilteredPixels, y, vector * kFilteredChannels);
  }
};

struct ResampleChannels {
  LayerStep step;

  VOXSCOPE_HD void operator()(int thread, int item) const {
    const auto [pixel, quad] = step.vectors.divide(thread);
    const auto [y, x] = step.width.divide(pixel);
    resample_pixel<ChannelQuad>(step, item, x, y, quad * 4);
  }
};

}  // namespace voxscope
