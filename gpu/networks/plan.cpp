#include "gpu/networks/plan.hpp"

#include <algorithm>
#include <climits>
#include <map>

#include "core/base/error.hpp"
#include "gpu/networks/gpu_threads.hpp"

namespace voxscope {
namespace {

/// Tensors and constants start on a GPU's cache lines.
constexpr int kAlignedFloats = 32;

/// Hands out the first gap that fits, so that a network's tensors stay within the caches.
class TensorArena {
 public:
  explicit TensorArena(int items) : items_(items) {}

  StoredTensor take(TensorShape shape, int pixel_pitch) {
    const int item_pitch = shape.pixels() * pixel_pitch;
    const i64 length = round_up<i64>(i64{items_} * item_pitch, kAlignedFloats);
    int start = 0;
    for (const auto& [taken, end] : taken_) {
      if (taken - start >= length) break;
      start = end;
    }
    if (start + length > INT_MAX) throw Error("the network is too large: use a smaller batch");
    floats_ = greater(floats_, taken_[start] = static_cast<int>(start + length));
    return {start, item_pitch, pixel_pitch, shape};
  }
  void release(const StoredTensor& tensor) { taken_.erase(tensor.offset); }
  int floats() const { return floats_; }

 private:
  int items_, floats_ = 0;
  std::map<int, int> taken_;  ///< Starts and ends.
};

/// Splits a convolution's sums among lanes until each needs one batch of loads, or a large GPU is full. That
/// depends on the layer alone, so neither the number of inputs nor the block's shape changes a result.
void share_among_threads(LayerStep& step) {
  constexpr int kEnoughThreads = 1 << 16;
  const TensorShape& shape = step.out.shape;
  const bool is_depthwise = step.kind == LayerKind::Depthwise;
  step.vectors = Divisor(divide_up(step.out.pixel_pitch, is_depthwise ? kFilteredChannels : 4));
  step.in_quads = Divisor(step.in.pixel_pitch / 4);
  step.window_size = Divisor(step.window.size);
  step.runs = Divisor(divide_up(shape.width, is_depthwise ? kFilteredPixels : 1));
  step.threads = step.runs.value() * shape.height * step.vectors.value();
  if (step.kind != LayerKind::Convolution) return;
  step.threads = divide_up(shape.pixels(), kConvolvedPixels) * step.vectors.value();
  step.rounds = step.terms() / 4;
  while (1 << step.lanes_log2 < kConvolvedPixels ||
         (step.lanes_log2 < 5 && step.rounds > kMostRoundsAtOnce && step.threads < kEnoughThreads)) {
    ++step.lanes_log2;
    step.threads *= 2;
    step.rounds = divide_up(step.rounds, 2);
  }
  if (step.window.size > 1 || (step.rounds > 1 && step.rounds % 2 == 1))
    step.rounds =
        round_up(step.rounds, step.window.size == 1 && step.rounds % 3 == 1 ? 2 : kMostRoundsAtOnce);
}

/// A convolution's weights in the order that the backend loads them, with zeros for all padding.
std::vector<float> packed_filters(const NetworkLayer& layer, const LayerStep& step, bool for_gpu) {
  const int quads = step.vectors.value(), lanes = 1 << step.lanes_log2, terms = step.terms();
  std::vector<float> packed(for_gpu ? step.rounds * 4 * quads * lanes * 4
                                    : round_up(layer.shape.channels, kChannelGroup) * terms);
  const float* weight = layer.weights.data();
  for (int channel = 0; channel < layer.shape.channels; ++channel) {
    for (int tap = 0; tap < terms; tap += step.in.pixel_pitch) {
      for (int term = tap; term < tap + step.in.shape.channels; ++term) {
        const int round = term / 4 >> step.lanes_log2, lane = term / 4 & (lanes - 1);
        packed[for_gpu ? (((round * 4 + term % 4) * quads + channel / 4) * lanes + lane) * 4 + channel % 4
                       : (channel / kChannelGroup * terms + term) * kChannelGroup + channel % kChannelGroup] =
            *weight++;
      }
    }
  }
  return packed;
}

/// Appends rows of `length` values, or one row of `fill` if there are none. Pads each, and returns their
/// offset.
int append_rows(std::vector<float>& constants, const std::vector<float>& rows, int length, float fill = 0) {
  const int offset = round_up(static_cast<int>(constants.size()), kAlignedFloats);
  const int pitch = round_up(length, kChannelGroup), count = static_cast<int>(rows.size()) / length;
  constants.resize(offset + greater(count, 1) * pitch, fill);
  for (int row = 0; row < count; ++row)
    std::copy_n(rows.data() + row * length, length, constants.data() + offset + row * pitch);
  return offset;
}

void append_constants(std::vector<float>& constants, const NetworkLayer& layer, LayerStep& step,
                      bool for_gpu) {
  const int channels = layer.shape.channels;
  step.biases = append_rows(constants, layer.biases, channels);
  step.slopes = append_rows(constants, layer.slopes, channels, 1);
  if (layer.kind == LayerKind::Convolution) {
    const std::vector<float> filters = packed_filters(layer, step, for_gpu);
    step.weights = append_rows(constants, filters, static_cast<int>(filters.size()));
  } else {
    step.weights = append_rows(constants, layer.weights, channels);
  }
}

}  // namespace

NetworkPlan::NetworkPlan(const Model& model, bool for_gpu, int most) {
  const std::vector<NetworkLayer>& layers = model.layers;
  std::vector<std::size_t> last_reader(layers.size());
  for (std::size_t i = 1; i < layers.size(); ++i) {
    last_reader[layers[i].input] = i;
    if (layers[i].residual) last_reader[layers[i].residual->layer] = i;
  }

  TensorArena arena(most);
  input = arena.take(layers[0].shape, 4);
  for (const int size : model.output_sizes)
    outputs.push_back(size > 0 ? arena.take({1, 1, size}, size) : StoredTensor{});
  std::vector<StoredTensor> results{input};
  for (std::size_t i = 1; i < layers.size(); ++i) {
    const NetworkLayer& layer = layers[i];
    const TensorShape& shape = layer.shape;
    if (layer.place) {
      const StoredTensor& whole = outputs[layer.place->output];
      results.push_back({whole.offset + layer.place->offset, whole.item_pitch, shape.channels, shape});
    } else {
      results.push_back(arena.take(shape, round_up(shape.channels, kChannelGroup)));
    }
    const StoredTensor& in = results[layer.input];
    const Residual residual = layer.residual.value_or(Residual{});
    LayerStep step{.kind = layer.kind,
                   .in = in,
                   .out = results[i],
                   .added = results[residual.layer],
                   .window = layer.window,
                   .ceiling = layer.ceiling,
                   .residual = residual,
                   .is_output = layer.place.has_value(),
                   .logistic = layer.logistic,
                   .width = Divisor(shape.width),
                   .scale = {1.0F * in.shape.width / shape.width, 1.0F * in.shape.height / shape.height}};
    share_among_threads(step);
    append_constants(constants, layer, step, for_gpu);
    steps.push_back(step);
    for (const int read : {layer.input, residual.layer}) {
      if (read > 0 && last_reader[read] == i) arena.release(results[read]);
    }
  }
  tensor_floats = arena.floats();
}

}  // namespace voxscope
