#pragma once

#include "gpu/networks/arithmetic.hpp"

// What each thread of a GPU does in a layer. The layers are so small that latency bounds them, not
// arithmetic, so the work is spread thinly and no thread waits at a barrier. Tests run these on the CPU as
// well.

namespace voxscope {

/// Four channels.
struct alignas(16) ChannelQuad {
  float values[4];

  VOXSCOPE_HD float operator[](int i) const { return values[i]; }
};

#define VOXSCOPE_EACH_OF_QUAD(name, Second, expression)     \
  VOXSCOPE_HD ChannelQuad name(ChannelQuad a, Second b) {   \
    VOXSCOPE_UNROLL                                         \
    for (int i = 0; i < 4; ++i) a.values[i] = (expression); \
    return a;                                               \
  }
VOXSCOPE_EACH_OF_QUAD(operator+, ChannelQuad, a[i] + b[i])
VOXSCOPE_EACH_OF_QUAD(operator*, ChannelQuad, a[i] * b[i])
VOXSCOPE_EACH_OF_QUAD(operator+, float, a[i] + b)
VOXSCOPE_EACH_OF_QUAD(operator*, float, a[i] * b)
VOXSCOPE_EACH_OF_QUAD(lesser, ChannelQuad, lesser(a[i], b[i]))
VOXSCOPE_EACH_OF_QUAD(greater, ChannelQuad, greater(a[i], b[i]))
#undef VOXSCOPE_EACH_OF_QUAD

constexpr int kConvolvedPixels = 4;  ///< By one thread,
constexpr int kFilteredPixels = 2;   ///< and in a depthwise layer.

/// One thread of a convolution. Up to 32 neighbouring lanes share four channels of a few pixels. In each
/// round every lane takes four of the terms, and at the end the lanes add their sums together.
template <bool kPointwise>
struct ConvolvingThread {
  const LayerStep& step;
  int item, thread;
  int lanes = 1 << step.lanes_log2;
  int lane = thread & (lanes - 1);
  Divisor::Result place = step.quads.divide(thread >> step.lanes_log2);
  LayerEnd<ChannelQuad> end{step, item, place.remainder * 4};
  ChannelQuad sums[kConvolvedPixels]{};
  ChannelQuad residuals[kConvolvedPixels]{};

  VOXSCOPE_HD int pixel(int i) const { return place.quotient * kConvolvedPixels + i; }
  VOXSCOPE_HD bool stores(int i) const {
    return (i & (lanes - 1)) == lane && pixel(i) < step.out.shape.pixels();
  }

  /// Pixels and terms past the last repeat it. The first are not stored, and the second have no weight.
  VOXSCOPE_HD ChannelQuad operand(int i, int term_quad) const {
    const int own = lesser(pixel(i), step.out.shape.pixels() - 1);
    if constexpr (kPointwise) {
      const int channel = lesser(term_quad, step.in_quads.value() - 1) * 4;
      return load_channels<ChannelQuad>(step.at(step.in, item, own, channel));
    }
    const auto [tap, quad] = step.in_quads.divide(term_quad);
    const auto [row, column] = step.window_size.divide(tap);
    const Vec2i corner = step.corner_of(own);
    const int x = corner.x + column, y = corner.y + row;
    if (!step.covers(x, y)) return {};
    return load_channels<ChannelQuad>(step.at(step.in, item, y * step.in.shape.width + x, quad * 4));
  }

  VOXSCOPE_HD void sum_terms() {
    VOXSCOPE_UNROLL
    for (int i = 0; i < kConvolvedPixels; ++i) {
      if (stores(i)) residuals[i] = end.residual_at(pixel(i));
    }
    const int pitch = step.quads.value() * lanes * 4;
    const float* weights = step.constants + (step.weights + (place.remainder * lanes + lane) * 4);
    for (int round = 0; round < step.rounds; ++round, weights += 4 * pitch) {
      VOXSCOPE_UNROLL
      for (int i = 0; i < kConvolvedPixels; ++i) {
        const ChannelQuad values = operand(i, round * lanes + lane);
        VOXSCOPE_UNROLL
        for (int term = 0; term < 4; ++term)
          sums[i] = sums[i] + load_channels<ChannelQuad>(weights + term * pitch) * values[term];
      }
    }
  }

  VOXSCOPE_HD void store() const {
    VOXSCOPE_UNROLL
    for (int i = 0; i < kConvolvedPixels; ++i) {
      if (stores(i)) end.store(pixel(i), sums[i], residuals[i]);
    }
  }
};

template <int kSize, int kStride>
struct FilterChannels {
  LayerStep step;

  VOXSCOPE_HD void operator()(int thread, int item) const {
    const auto [run, quad] = step.quads.divide(thread);
    const auto [y, x] = step.runs.divide(run);
    filter_run<ChannelQuad, kSize, kStride, kFilteredPixels>(step, item, x * kFilteredPixels, y, quad * 4);
  }
};

struct ResampleChannels {
  LayerStep step;

  VOXSCOPE_HD void operator()(int thread, int item) const {
    const auto [pixel, quad] = step.quads.divide(thread);
    const auto [y, x] = step.width.divide(pixel);
    resample_pixel<ChannelQuad>(step, item, x, y, quad * 4);
  }
};

}  // namespace voxscope
