#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/geometry.hpp"

namespace voxscope {

constexpr int kMostTensorChannels = 2048;
/// Between layers a pixel's channels are padded with zeros to a multiple of this.
constexpr int kChannelGroup = 8;

struct TensorShape {
  int width = 0, height = 0, channels = 0;
  bool operator==(const TensorShape&) const = default;

  VOXSCOPE_HD int pixels() const { return width * height; }
  int values() const { return pixels() * channels; }
};

enum class LayerKind { Input, Convolution, Depthwise, Resize, DepthToSpace };

/// A square window. The first one starts `margin` pixels above and to the left of the input, among zeros.
struct LayerWindow {
  int size = 1, stride = 1;
  Vec2i margin;
};

/// The sizes and strides of the depthwise windows that there are kernels for.
constexpr std::array<Vec2i, 6> kDepthwiseWindows{{{1, 1}, {3, 1}, {3, 2}, {5, 1}, {5, 2}, {7, 1}}};

/// An earlier layer's result that a layer adds to its own.
struct Residual {
  int layer = 0;
  int channels = 0;               ///< It adds nothing to any further ones.
  bool pooled = false;            ///< It is twice as wide and high, and gives the greatest of each 2x2.
  bool after_activation = false;  ///< Otherwise before it.
};

/// Where a layer's values go among the model's outputs.
struct OutputPlace {
  int output = 0, offset = 0;
};

/// One pass over memory: an operator, with the padding before it and the sum and activation after it.
struct NetworkLayer {
  LayerKind kind = LayerKind::Input;
  int input = 0;  ///< An earlier layer.
  TensorShape shape;
  LayerWindow window;
  std::vector<float> weights;  ///< By output channel, unless depthwise, and then by row, column and channel.
  std::vector<float> biases;
  /// The activation multiplies each channel's negative values by a slope, and then keeps below the ceiling.
  std::vector<float> slopes;  ///< Empty: no activation.
  float ceiling = std::numeric_limits<float>::max();
  std::optional<Residual> residual;
  std::optional<OutputPlace> place;  ///< No layer reads one that has a place.
  bool logistic = false;             ///< Applied last, on the way to the place.
};

/// A network in the order that it runs. The first layer is its input, a picture of three channels.
struct Model {
  std::vector<NetworkLayer> layers;
  std::vector<int> output_sizes;  ///< 0 for those that were not asked for.
};

/// Reads a .tflite file, and keeps the layers that the listed outputs need, or all if none is listed.
/// It knows the operators as the person models use them. Other bytes give an Error, or a model that is safe
/// to run.
Model read_model(std::string_view tflite, const std::vector<int>& outputs = {});

}  // namespace voxscope
