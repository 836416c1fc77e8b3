#include "gpu/device/parallel.hpp"
#include "gpu/networks/arithmetic.hpp"
#include "gpu/networks/layers.hpp"

namespace voxscope {
namespace {

using FourFloats = float __attribute__((vector_size(16)));
using EightFloats = float __attribute__((vector_size(32)));

/// Six pixels by two vectors of sums leave three of 16 registers for the operands.
constexpr int kTilePixels = 6;
constexpr int kRunPixels = 8;

/// Adds the products of `count` terms, which follow each other in each pixel's input, and moves the weights
/// on.
template <class V, int kVectors>
VOXSCOPE_HD void add_terms(V (&sums)[kTilePixels][kVectors], const float* (&weights)[kVectors],
                           const float* const (&inputs)[kTilePixels], int count) {
  for (int term = 0; term < count; ++term) {
    VOXSCOPE_ALWAYS_UNROLL
    for (int i = 0; i < kTilePixels; ++i) {
      VOXSCOPE_ALWAYS_UNROLL
      for (int v = 0; v < kVectors; ++v)
        sums[i][v] += load_channels<V>(weights[v] + term * kChannelGroup) * inputs[i][term];
    }
  }
  for (const float*& next : weights) next += count * kChannelGroup;
}

/// Adds the terms of each pixel's window: a row at a time, or at the picture's sides a pixel at a time.
template <class V, int kVectors>
VOXSCOPE_HD void add_windows(V (&sums)[kTilePixels][kVectors], const float* (&weights)[kVectors],
                             const LayerStep& step, int item, int first) {
  static constexpr float kZeros[kMostTensorChannels]{};
  const int size = step.window.size;
  Vec2i corners[kTilePixels];
  int span = size;
  for (int i = 0; i < kTilePixels; ++i) {
    const Vec2i at = corners[i] = step.corner_of(lesser(first + i, step.out.shape.pixels() - 1));
    if (!step.covers(at.x, at.y) || !step.covers(at.x + size - 1, at.y + size - 1)) span = 1;
  }
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; column += span) {
      const float* inputs[kTilePixels];
      VOXSCOPE_ALWAYS_UNROLL
      for (int i = 0; i < kTilePixels; ++i) {
        const int x = corners[i].x + column, y = corners[i].y + row;
        inputs[i] = step.covers(x, y) ? step.at(step.in, item, y * step.in.shape.width + x) : kZeros;
      }
      add_terms(sums, weights, inputs, span * step.in.pixel_pitch);
    }
  }
}

template <class V, int kVectors>
VOXSCOPE_HD void convolve_tile(const LayerStep& step, int item, int first, int channel) {
  const float* weights[kVectors];
  for (int v = 0; v < kVectors; ++v) {
    const u32 own = channel + v * kChannelsIn<V>;
    weights[v] =
        step.constants + step.weights + (own - own % kChannelGroup) * step.terms() + own % kChannelGroup;
  }
  const int pixels = lesser(kTilePixels, step.out.shape.pixels() - first);
  V sums[kTilePixels][kVectors]{};
  if (step.window.size == 1) {
    const float* inputs[kTilePixels];
    VOXSCOPE_ALWAYS_UNROLL
    for (int i = 0; i < kTilePixels; ++i) inputs[i] = step.at(step.in, item, first + lesser(i, pixels - 1));
    add_terms(sums, weights, inputs, step.in.pixel_pitch);
  } else {
    add_windows(sums, weights, step, item, first);
  }

  const bool is_plain = pixels == kTilePixels && step.residual.channels == 0 && !step.is_output;
  VOXSCOPE_ALWAYS_UNROLL
  for (int v = 0; v < kVectors; ++v) {
    const LayerEnd<V> end{step, item, channel + v * kChannelsIn<V>};
    // A loop that is not unrolled reads a copy, which leaves the sums in their registers.
    V copies[kTilePixels];
    VOXSCOPE_ALWAYS_UNROLL
    for (int i = 0; i < kTilePixels; ++i) {
      if (is_plain)
        end.store_plain(first + i, sums[i][v]);
      else
        copies[i] = sums[i][v];
    }
    for (int i = 0; !is_plain && i < pixels; ++i) end.store(first + i, copies[i], end.residual_at(first + i));
  }
}

/// Some pixels by as many channels as have their weights fit the innermost cache.
struct ConvolvePatch {
  static constexpr int kPixels = 11 * kTilePixels;
  static constexpr int kWeights = 6000;

  static int channels(const LayerStep& step) {
    return round_up(divide_up(kWeights, step.terms()), 2 * kChannelGroup);
  }
  static int across(const LayerStep& step) { return divide_up(step.out.shape.channels, channels(step)); }
  static int count(const LayerStep& step) {
    return divide_up(step.out.shape.pixels(), kPixels) * across(step);
  }

  template <class V>
  VOXSCOPE_HD static void run(const LayerStep& step, int item, int patch) {
    const int first_pixel = patch / across(step) * kPixels,
              first_channel = patch % across(step) * channels(step);
    const int end_pixel = lesser(first_pixel + kPixels, step.out.shape.pixels());
    const int end_channel =
        lesser(first_channel + channels(step), round_up(step.out.shape.channels, kChannelGroup));
    for (int pixel = first_pixel; pixel < end_pixel; pixel += kTilePixels) {
      for (int channel = first_channel; channel < end_channel; channel += 2 * kChannelsIn<V>) {
        if (kChannelsIn<V> == kChannelGroup && channel + kChannelGroup == end_channel)
          convolve_tile<V, 1>(step, item, pixel, channel);
        else
          convolve_tile<V, 2>(step, item, pixel, channel);
      }
    }
  }
};

template <int kSize, int kStride>
struct FilterRow {
  static int count(const LayerStep& step) { return step.out.shape.height; }

  template <class V>
  VOXSCOPE_HD static void run(const LayerStep& step, int item, int y) {
    constexpr int kRun = kSize == 3 || kSize == 5 ? kRunPixels : 1;
    for (int x = 0; x < step.out.shape.width; x += kRun) {
      for (int channel = 0; channel < step.out.pixel_pitch; channel += kChannelsIn<V>)
        filter_run<V, kSize, kStride, kRun>(step, item, x, y, channel);
    }
  }
};

struct ResampleRow {
  static int count(const LayerStep& step) { return step.out.shape.height; }

  template <class V>
  VOXSCOPE_HD static void run(const LayerStep& step, int item, int y) {
    for (int x = 0; x < step.out.shape.width; ++x) {
      for (int channel = 0; channel < step.out.pixel_pitch; channel += kChannelsIn<V>)
        resample_pixel<V>(step, item, x, y, channel);
    }
  }
};

// Everything above is inlined into these two, and so is compiled once for each instruction set. Their own
// copy of the step is one that no store can change.
template <class Part>
void run_parts_baseline(const LayerStep step, int item, int begin, int end) {
  for (int part = begin; part < end; ++part) Part::template run<FourFloats>(step, item, part);
}

template <class Part>
#ifdef __x86_64__
__attribute__((target("avx2,fma")))
#endif
void run_parts_avx2(const LayerStep step, int item, int begin, int end) {
  for (int part = begin; part < end; ++part) Part::template run<EightFloats>(step, item, part);
}

template <class Part>
void run_parts(const LayerStep& step, int item, CpuVectors vectors) {
  // Less than this many products are not worth handing to another thread.
  constexpr double kLeastShare = 1e5;
  const int terms =
      step.kind == LayerKind::Convolution ? step.terms() : 4 * step.window.size * step.window.size;
  const int parts = Part::count(step);
  const int grain = 1 + static_cast<int>(kLeastShare * parts / step.out.shape.values() / terms);
  const auto run = vectors == CpuVectors::Avx2 ? run_parts_avx2<Part> : run_parts_baseline<Part>;
  parallel_ranges(parts, grain, [&](int begin, int end) { run(step, item, begin, end); });
}

}  // namespace

CpuVectors widest_cpu_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return CpuVectors::Avx2;
#endif
  return CpuVectors::Baseline;
}

void run_layer_on_cpu(const LayerStep& step, int item, CpuVectors vectors) {
  if (step.kind == LayerKind::Convolution) return run_parts<ConvolvePatch>(step, item, vectors);
  if (step.kind != LayerKind::Depthwise) return run_parts<ResampleRow>(step, item, vectors);
  with_depthwise_window(step.window, [&]<int kSize, int kStride>() {
    run_parts<FilterRow<kSize, kStride>>(step, item, vectors);
  });
}

}  // namespace voxscope
