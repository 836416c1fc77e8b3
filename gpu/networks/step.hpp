#pragma once

#include <bit>

#include "gpu/networks/model.hpp"

namespace voxscope {

/// Divides numbers below 2^31 by multiplying. A GPU's division takes as long as a small layer's arithmetic.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(u32 value)
      : value_(value),
        shift_(std::bit_width(value - 1)),
        factor_((((u64{1} << shift_) - value) << 32) / value + 1) {}

  struct Result {
    int quotient, remainder;
  };
  VOXSCOPE_HD Result divide(u32 number) const {
    const u32 quotient = (static_cast<u32>(u64{number} * factor_ >> 32) + number) >> shift_;
    return {static_cast<int>(quotient), static_cast<int>(number - quotient * value_)};
  }
  VOXSCOPE_HD int value() const { return value_; }

 private:
  u32 value_ = 1, shift_ = 0, factor_ = 1;
};

/// A layer's result for each item of a batch, by row, column and channel. Distances count floats.
struct StoredTensor {
  int offset = 0, item_pitch = 0, pixel_pitch = 0;
  TensorShape shape;
};

/// A layer as either backend's kernels take it.
struct LayerStep {
  float* tensors = nullptr;
  const float* constants = nullptr;
  LayerKind kind = LayerKind::Input;
  StoredTensor in, out, added;
  int weights = 0, biases = 0, slopes = 0;  ///< Offsets among the constants.
  LayerWindow window;
  float ceiling = 0;
  Residual residual;       ///< Without channels where there is none.
  bool is_output = false;  ///< Then `out` has no padding.
  bool logistic = false;
  Divisor width;  ///< The result's.
  Vec2f scale;    ///< The input's size over the result's.

  // How a GPU's threads share the work. See gpu_threads.hpp.
  Divisor vectors, in_quads, window_size, runs;
  int lanes_log2 = 0, rounds = 0, threads = 0;

  VOXSCOPE_HD float* at(const StoredTensor& tensor, int item, int pixel, int channel = 0) const {
    return tensors + (tensor.offset + item * tensor.item_pitch + pixel * tensor.pixel_pitch + channel);
  }
  /// Whether the input has a pixel here.
  VOXSCOPE_HD bool covers(int x, int y) const {
    return static_cast<u32>(x) < static_cast<u32>(in.shape.width) &&
           static_cast<u32>(y) < static_cast<u32>(in.shape.height);
  }
  /// Where the window of one of the result's pixels starts in the input.
  VOXSCOPE_HD Vec2i corner_of(int pixel) const {
    const auto [y, x] = width.divide(pixel);
    return {x * window.stride - window.margin.x, y * window.stride - window.margin.y};
  }
  /// How many products a convolution sums for one value, counting the input's padding.
  int terms() const { return window.size * window.size * in.pixel_pitch; }
};

}  // namespace voxscope
