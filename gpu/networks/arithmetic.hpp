#pragma once

#include <utility>

#include "gpu/networks/step.hpp"

// What the layers of both backends compute alike. `V` is a vector of neighbouring channels.

// A CPU too keeps an array of vectors in registers only if its loops are unrolled.
#ifdef __CUDACC__
#define VOXSCOPE_ALWAYS_UNROLL VOXSCOPE_UNROLL
#else
#define VOXSCOPE_ALWAYS_UNROLL _Pragma("GCC unroll 32")
#endif

namespace voxscope {

template <class V>
constexpr int kChannelsIn = sizeof(V) / sizeof(float);

template <class V>
VOXSCOPE_HD V load_channels(const float* from) {
  return *reinterpret_cast<const V*>(from);
}

/// Takes a layer's sums for some channels to memory. It loads its constants when it is made, so that a GPU
/// can wait for them and for the operands at once.
template <class V>
struct LayerEnd {
  const LayerStep& step;
  int item, channel;
  V bias = load_channels<V>(step.constants + (step.biases + channel));
  V slope = load_channels<V>(step.constants + (step.slopes + channel));

  VOXSCOPE_HD V activated(V value) const {
    return lesser(greater(value, V{}) + slope * lesser(value, V{}), V{} + step.ceiling);
  }

  VOXSCOPE_HD V residual_at(int pixel) const {
    if (channel >= step.residual.channels) return V{};
    if (!step.residual.pooled) return load_channels<V>(step.at(step.added, item, pixel, channel));
    const auto [y, x] = step.width.divide(pixel);
    const float* top = step.at(step.added, item, 2 * (y * step.added.shape.width + x), channel);
    const float* bottom = top + step.added.shape.width * step.added.pixel_pitch;
    return greater(greater(load_channels<V>(top), load_channels<V>(top + step.added.pixel_pitch)),
                   greater(load_channels<V>(bottom), load_channels<V>(bottom + step.added.pixel_pitch)));
  }

  /// For a layer that has no residual and is no output.
  VOXSCOPE_HD void store_plain(int pixel, V sum) const {
    *reinterpret_cast<V*>(step.at(step.out, item, pixel, channel)) = activated(sum + bias);
  }

  VOXSCOPE_HD void store(int pixel, V sum, V residual) const {
    const V value =
        step.residual.after_activation ? activated(sum + bias) + residual : activated(sum + bias + residual);
    float* to = step.at(step.out, item, pixel, channel);
    if (!step.is_output) [[likely]] {
      *reinterpret_cast<V*>(to) = value;
      return;
    }
    VOXSCOPE_UNROLL
    for (int i = 0; i < kChannelsIn<V>; ++i) {
      if (channel + i < step.out.shape.channels) to[i] = step.logistic ? 1 / (1 + expf(-value[i])) : value[i];
    }
  }
};

/// A depthwise layer's `kRun` pixels from (x, y) to the right, which share the pixels that they load.
template <class V, int kSize, int kStride, int kRun>
VOXSCOPE_HD void filter_run(const LayerStep& step, int item, int x, int y, int channel) {
  const LayerEnd<V> end{step, item, channel};
  const int pitch = step.in.pixel_pitch;
  const int left = x * kStride - step.window.margin.x;
  V sums[kRun]{};
  VOXSCOPE_UNROLL
  for (int row = 0; row < kSize; ++row) {
    const int in_y = y * kStride - step.window.margin.y + row;
    V weights[kSize];
    VOXSCOPE_ALWAYS_UNROLL
    for (int i = 0; i < kSize; ++i)
      weights[i] = load_channels<V>(step.constants + (step.weights + (row * kSize + i) * pitch + channel));
    VOXSCOPE_ALWAYS_UNROLL
    for (int column = 0; column < (kRun - 1) * kStride + kSize; ++column) {
      V value{};
      if (step.covers(left + column, in_y))
        value = load_channels<V>(step.at(step.in, item, in_y * step.in.shape.width + left + column, channel));
      VOXSCOPE_ALWAYS_UNROLL
      for (int i = 0; i < kRun; ++i) {
        const int tap = column - i * kStride;
        if (tap >= 0 && tap < kSize) sums[i] = sums[i] + value * weights[tap];
      }
    }
  }
  VOXSCOPE_ALWAYS_UNROLL
  for (int i = 0; i < kRun; ++i) {
    if (x + i < step.out.shape.width) end.store_plain(y * step.out.shape.width + x + i, sums[i]);
  }
}

/// One pixel of a bilinear resize that aligns the pixels' centres, or of a move from channels to 2x2 pixels.
template <class V>
VOXSCOPE_HD void resample_pixel(const LayerStep& step, int item, int x, int y, int channel) {
  const LayerEnd<V> end{step, item, channel};
  const TensorShape &in = step.in.shape, &out = step.out.shape;
  const int pixel = y * out.width + x;
  if (step.kind == LayerKind::DepthToSpace) {
    const int from = (y % 2 * 2 + x % 2) * out.channels + channel;
    return end.store_plain(pixel, load_channels<V>(step.at(step.in, item, y / 2 * in.width + x / 2, from)));
  }
  const float in_x = clamped((x + 0.5F) * step.scale.x - 0.5F, 0.0F, in.width - 1.0F);
  const float in_y = clamped((y + 0.5F) * step.scale.y - 0.5F, 0.0F, in.height - 1.0F);
  const int left = static_cast<int>(in_x), top = static_cast<int>(in_y);
  const int right = lesser(left + 1, in.width - 1);
  V rows[2];
  VOXSCOPE_ALWAYS_UNROLL
  for (int i = 0; i < 2; ++i) {
    const int start = lesser(top + i, in.height - 1) * in.width;
    rows[i] = load_channels<V>(step.at(step.in, item, start + left, channel)) * (left + 1 - in_x) +
              load_channels<V>(step.at(step.in, item, start + right, channel)) * (in_x - left);
  }
  end.store(pixel, rows[0] * (top + 1 - in_y) + rows[1] * (in_y - top), end.residual_at(pixel));
}

/// Calls `visit.template operator()<kSize, kStride>()` for a depthwise window.
template <std::size_t kIndex = 0, class Visit>
void with_depthwise_window(LayerWindow window, const Visit& visit) {
  if constexpr (kIndex < kDepthwiseWindows.size()) {
    constexpr Vec2i kWindow = kDepthwiseWindows[kIndex];
    if (Vec2i{window.size, window.stride} == kWindow)
      return visit.template operator()<kWindow.x, kWindow.y>();
    with_depthwise_window<kIndex + 1>(window, visit);
  }
}

}  // namespace voxscope
