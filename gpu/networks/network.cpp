#include "gpu/networks/network.hpp"

#include <fmt/core.h>

#include "gpu/device/parallel.hpp"
#include "gpu/networks/layers.hpp"

namespace voxscope {
namespace {

constexpr std::array<Size3, 4> kLayerBlocks{{{32}, {64}, {128}, {kMostLayerThreads}}};

/// Each network is a stage of its own.
struct NetworkKernels {
  NetworkKernels(std::string_view stage, std::string_view convolve_name, std::string_view depthwise_name,
                 Duty duty = Duty::Chain)
      : convolve(convolve_name, stage, {128}, kLayerBlocks, duty),
        depthwise(depthwise_name, stage, {128}, kLayerBlocks, duty) {}

  NamedKernel convolve;
  NamedKernel depthwise;  ///< Also the few layers that only resample each channel.

  const Kernel& of(const LayerStep& step) const {
    return step.kind == LayerKind::Convolution ? convolve : depthwise;
  }
};

const NetworkKernels kNetworkKernels[kModelCount]{
    {"pose_detection", "pose_detection.convolve", "pose_detection.depthwise", Duty::Search},
    {"pose_landmark", "pose_landmark.convolve", "pose_landmark.depthwise"},
    {"face_landmark", "face_landmark.convolve", "face_landmark.depthwise"},
    {"hand_recrop", "hand_recrop.convolve", "hand_recrop.depthwise", Duty::Search},
    {"hand_landmark", "hand_landmark.convolve", "hand_landmark.depthwise"}};

}  // namespace

Network::Network(Device& device, const Models& models, ModelName name, int most,
                 const std::vector<int>& outputs)
    : device_(&device),
      name_(name),
      most_(most),
      plan_(read_model(models[name], outputs), device.is_cuda(), most),
      constants_(device),
      tensors_(device, {plan_.tensor_floats}) {
  const std::vector<float> constants = std::move(plan_.constants);
  upload(device, constants_, packed(constants.data(), {static_cast<int>(constants.size())}));
  for (LayerStep& step : plan_.steps) {
    step.tensors = tensors_.data();
    step.constants = constants_.data();
  }
}

DeviceView<NetworkPixel> Network::input() {
  const TensorShape& shape = plan_.input.shape;
  return {reinterpret_cast<NetworkPixel*>(tensors_.data() + plan_.input.offset),
          {shape.width, shape.height, most_},
          shape.width * sizeof(NetworkPixel)};
}

void Network::run(int count) {
  if (count > most_) throw Error(fmt::format("a network for {} inputs was given {}", most_, count));
  const NetworkKernels& named = kNetworkKernels[static_cast<int>(name_)];
  if constexpr (kHasCuda) {
    if (device_->is_cuda()) {
      for (const LayerStep& step : plan_.steps) run_layer_on_gpu(*device_, named.of(step), step, count);
      return;
    }
  }
  // One input at a time, so that its tensors stay in the caches.
  for (int item = 0; item < count; ++item) {
    for (const LayerStep& step : plan_.steps) {
      const CpuTimer timer(*device_, named.of(step));
      run_layer_on_cpu(step, item);
    }
  }
}

DeviceView<const float> Network::output(int position) const {
  const StoredTensor& stored = plan_.outputs.at(position);
  return {tensors_.data() + stored.offset, {stored.shape.channels, most_}, stored.item_pitch * sizeof(float)};
}

}  // namespace voxscope
