#include "gpu/networks/model.hpp"

#include <algorithm>
#include <map>

#include "gpu/networks/tflite_file.hpp"

namespace voxscope {
namespace {

/// Turns a file's operators into layers. Most operators only change a layer, or how a later one reads it.
class LayerFuser {
 public:
  explicit LayerFuser(std::string_view bytes) : file_(bytes) {
    const tflite::Graph& graph = file_.graph();
    expect_in_model(graph.operators()->size() <= kMostOperators, "the number of operators");
    for (const tflite::Operator* operation : *graph.operators()) {
      for (const int tensor : *operation->inputs()) ++readers_[tensor];
    }
    for (const int tensor : *graph.outputs()) ++readers_[tensor];

    const int input = element_at(graph.inputs(), 0);
    expect_in_model(file_.shape_of(input).channels == 3, "the input");
    values_[input] = append({.shape = file_.shape_of(input)});
    for (const tflite::Operator* operation : *graph.operators()) take(*operation);
  }

  /// Gives the layers of the wanted outputs their places.
  Model finish(const std::vector<int>& wanted) && {
    std::vector<int> sizes;
    for (const int tensor : *file_.graph().outputs()) {
      const int output = static_cast<int>(sizes.size());
      int& size = sizes.emplace_back();
      if (!wanted.empty() && std::ranges::count(wanted, output) == 0) continue;
      for (const int part : parts_of(tensor)) {
        NetworkLayer& layer = layers_[part];
        expect_in_model(layer.kind == LayerKind::Convolution && !layer.place, "an output");
        layer.place = {output, size};
        size += layer.shape.values();
      }
    }
    return {std::move(layers_), sizes};
  }

 private:
  static constexpr u32 kMostOperators = 500;
  static constexpr int kLargestWindow = 7;

  /// A tensor, as a layer's result and what has been done to it since.
  struct Value {
    int layer = 0;
    TensorShape shape;
    int channels = 0;  ///< The layer's that are left. Any more are zeros.
    Vec2i margin;
    bool pooled = false;
    std::vector<int> parts;  ///< The layers of a flat list, which only an output can be.
  };

  int operand(int index) const { return element_at(operation_->inputs(), index); }
  TensorShape result_shape() const { return file_.shape_of(element_at(operation_->outputs(), 0)); }

  const Value& value_of(int tensor) const {
    expect_in_model(values_.contains(tensor), "the order of operators");
    return values_.at(tensor);
  }
  bool is_plain(const Value& value) const {
    const TensorShape& own = layers_[value.layer].shape;
    return value.shape == own && value.channels == own.channels && value.parts.empty();
  }
  const Value& plain_value(int tensor) const {
    expect_in_model(is_plain(value_of(tensor)), "an operand");
    return value_of(tensor);
  }
  std::vector<int> parts_of(int tensor) const {
    return value_of(tensor).parts.empty() ? std::vector{plain_value(tensor).layer} : value_of(tensor).parts;
  }
  /// The layer that gives a tensor, if the present operator alone reads it and so may change it.
  NetworkLayer* own_layer(int tensor) {
    const Value& value = value_of(tensor);
    return value.layer > 0 && is_plain(value) && readers_[tensor] == 1 ? &layers_[value.layer] : nullptr;
  }
  std::vector<float> constant(int index, std::size_t count) {
    const auto stored = stored_as_.find(operand(index));
    return file_.floats_of(stored == stored_as_.end() ? operand(index) : stored->second, count);
  }

  Value append(NetworkLayer layer) {
    const TensorShape shape = layer.shape;
    layers_.push_back(std::move(layer));
    return {.layer = static_cast<int>(layers_.size()) - 1, .shape = shape, .channels = shape.channels};
  }

  static void activate(NetworkLayer& layer, tflite::Activation activation) {
    if (activation == tflite::Activation::None) return;
    expect_in_model(layer.slopes.empty(), "an activation");
    layer.slopes.assign(layer.shape.channels, 0);
    if (activation == tflite::Activation::Relu6) layer.ceiling = 6;
  }

  /// A layer whose window moves over the first operand. The two shapes tell how much padding it needs.
  NetworkLayer windowed(LayerKind kind, int size, int stride) const {
    const Value& from = value_of(operand(0));
    const TensorShape shape = result_shape();
    const int channels = layers_[from.layer].shape.channels;
    expect_in_model(!from.pooled && from.parts.empty() && from.channels == channels &&
                        from.shape.channels == channels && size <= kLargestWindow && stride > 0 &&
                        stride <= size,
                    "a window");
    expect_in_model(
        kind == LayerKind::Convolution || (from.layer > 0 && shape.channels == channels &&
                                           std::ranges::count(kDepthwiseWindows, Vec2i{size, stride}) > 0),
        "a depthwise window");
    const auto padding = [&](int in, int out) { return greater(0, (out - 1) * stride + size - in) / 2; };
    const Vec2i margin{from.margin.x + padding(from.shape.width, shape.width),
                       from.margin.y + padding(from.shape.height, shape.height)};
    expect_in_model(
        size > 1 || (is_plain(from) && from.shape.width == shape.width && from.shape.height == shape.height),
        "a pointwise layer");
    return {.kind = kind, .input = from.layer, .shape = shape, .window = {size, stride, margin}};
  }

  Value convolution(LayerKind kind, int size, int stride, tflite::Activation activation) {
    NetworkLayer layer = windowed(kind, size, stride);
    const std::size_t filters = kind == LayerKind::Convolution ? layer.shape.channels : 1;
    layer.weights = constant(1, filters * size * size * layers_[layer.input].shape.channels);
    layer.biases = constant(2, layer.shape.channels);
    activate(layer, activation);
    return append(std::move(layer));
  }

  template <class Options>
  Value convolution(LayerKind kind, const Options* options) {
    expect_in_model(options != nullptr, "a convolution");
    return convolution(kind, file_.sides_of(operand(1))[1], options->stride(), options->activation());
  }

  /// Each channel's mean over a window. Over one pixel that is a copy.
  Value mean(int size) {
    NetworkLayer layer = windowed(LayerKind::Depthwise, size, 1);
    layer.weights.assign(size * size * layer.shape.channels, 1.0F / (size * size));
    return append(std::move(layer));
  }

  Value prelu() {
    const NetworkLayer* own = own_layer(operand(0));
    Value value = own != nullptr && own->slopes.empty() ? value_of(operand(0)) : mean(1);
    layers_[value.layer].slopes = constant(1, value.shape.channels);
    return value;
  }

  /// The operand that is computed later adds the other.
  Value sum() {
    const bool first_is_later = value_of(operand(0)).layer > value_of(operand(1)).layer;
    const int later = operand(first_is_later ? 0 : 1);
    const Value& added = value_of(operand(first_is_later ? 1 : 0));
    NetworkLayer* layer = own_layer(later);
    const tflite::AddOptions* options = operation_->options_as_AddOptions();
    expect_in_model(layer != nullptr && options != nullptr && !layer->residual && added.layer > 0 &&
                        added.layer < value_of(later).layer &&
                        (layer->kind == LayerKind::Convolution || layer->kind == LayerKind::Resize) &&
                        added.shape == layer->shape && added.parts.empty(),
                    "a sum");
    const TensorShape& source = layers_[added.layer].shape;
    const int scale = added.pooled ? 2 : 1;
    expect_in_model(source.width == added.shape.width * scale && source.height == added.shape.height * scale,
                    "a residual");
    layer->residual = {added.layer, added.channels, added.pooled, !layer->slopes.empty()};
    activate(*layer, options->activation());
    return value_of(later);
  }

  Value resampled(LayerKind kind) {
    const Value& from = plain_value(operand(0));
    const TensorShape to = result_shape();
    const bool fits = kind == LayerKind::Resize
                          ? to.channels == from.shape.channels
                          : to.channels % kChannelGroup == 0 && to.width % 2 == 0 && to.height % 2 == 0 &&
                                from.shape == TensorShape{to.width / 2, to.height / 2, to.channels * 4};
    expect_in_model(fits && from.layer > 0, "a change of size");
    return append({.kind = kind, .input = from.layer, .shape = to});
  }

  /// Padding, pooling and taking the first channels are left to the layer that reads the result.
  Value viewed(tflite::Code code) const {
    Value value = code == tflite::Code::MaxPool ? plain_value(operand(0)) : value_of(operand(0));
    value.shape = result_shape();
    value.channels = lesser(value.channels, value.shape.channels);
    value.pooled |= code == tflite::Code::MaxPool;
    if (code == tflite::Code::Pad) {
      const std::vector<int> amounts = file_.integers_of(operand(1), 8);
      value.margin = {amounts[4], amounts[2]};
      expect_in_model(greater<u32>(amounts[4], amounts[2]) < kLargestWindow, "a padding");
    }
    return value;
  }

  Value flattened(tflite::Code code) {
    Value flat;
    const u32 operands = code == tflite::Code::Concatenate ? operation_->inputs()->size() : 1;
    for (u32 i = 0; i < operands; ++i) {
      for (const int part : parts_of(operand(i))) flat.parts.push_back(part);
      expect_in_model(flat.parts.size() <= layers_.size(), "a concatenation");
    }
    if (code == tflite::Code::Logistic) {
      for (const int part : flat.parts) layers_[part].logistic = true;
    }
    return flat;
  }

  Value result_of(tflite::Code code) {
    using enum tflite::Code;
    switch (code) {
      case Convolution:
        return convolution(LayerKind::Convolution, operation_->options_as_ConvolutionOptions());
      case Depthwise: return convolution(LayerKind::Depthwise, operation_->options_as_DepthwiseOptions());
      case FullyConnected: return convolution(LayerKind::Convolution, 1, 1, tflite::Activation::None);
      case Mean: return mean(plain_value(operand(0)).shape.width);
      case Prelu: return prelu();
      case Add: return sum();
      case Resize: return resampled(LayerKind::Resize);
      case DepthToSpace: return resampled(LayerKind::DepthToSpace);
      case Pad:
      case MaxPool:
      case Slice: return viewed(code);
      case Reshape:
      case Concatenate:
      case Logistic: return flattened(code);
      default: expect_in_model(false, "an operator"); return {};
    }
  }

  void take(const tflite::Operator& operation) {
    operation_ = &operation;
    const int result = element_at(operation.outputs(), 0);
    const tflite::Code code = file_.code_of(operation);
    if (code == tflite::Code::Dequantize || code == tflite::Code::Densify) {
      const int stored = stored_as_.contains(operand(0)) ? stored_as_[operand(0)] : operand(0);
      stored_as_[result] = stored;
    } else {
      expect_in_model(values_.emplace(result, result_of(code)).second, "a result");
    }
  }

  TfliteFile file_;
  const tflite::Operator* operation_ = nullptr;
  std::vector<NetworkLayer> layers_;
  // By tensor.
  std::map<int, Value> values_;
  std::map<int, int> readers_, stored_as_;
};

/// Drops the layers that lead to no output.
void prune_layers(std::vector<NetworkLayer>& layers) {
  std::vector<bool> read(layers.size());
  read[0] = true;
  for (std::size_t i = layers.size(); i-- > 0;) {
    expect_in_model(!(read[i] && layers[i].place), "a layer after an output");
    if (!read[i] && !layers[i].place) continue;
    read[layers[i].input] = true;
    if (layers[i].residual) read[layers[i].residual->layer] = true;
  }
  std::vector<NetworkLayer> kept;
  std::vector<int> new_index(layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!read[i] && !layers[i].place) continue;
    new_index[i] = static_cast<int>(kept.size());
    NetworkLayer& layer = kept.emplace_back(std::move(layers[i]));
    layer.input = new_index[layer.input];
    if (layer.residual) layer.residual->layer = new_index[layer.residual->layer];
  }
  layers = std::move(kept);
}

}  // namespace

Model read_model(std::string_view tflite, const std::vector<int>& outputs) {
  Model model = LayerFuser(tflite).finish(outputs);
  prune_layers(model.layers);
  return model;
}

}  // namespace voxscope
