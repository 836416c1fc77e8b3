#pragma once

#include <vector>

#include "gpu/device/buffer.hpp"
#include "gpu/networks/models.hpp"
#include "gpu/networks/plan.hpp"

namespace voxscope {

/// A pixel of a network's input, in that model's own range.
struct alignas(16) NetworkPixel {
  float red, green, blue, zero = 0;
};

/// One model on one device, with memory for a batch of up to `most` inputs.
///
/// An input's results are the same on every run, in any batch and with any block shapes or number of threads.
class Network {
 public:
  /// Computes only the listed outputs, by their position in the file, or all if none is listed.
  Network(Device& device, const Models& models, ModelName name, int most = 1,
          const std::vector<int>& outputs = {});

  /// A slice for each input. `run` leaves it as it is.
  DeviceView<NetworkPixel> input();
  /// Enqueues the layers for the first `count` inputs.
  void run(int count = 1);
  /// A row for each input, with the output's values in the model's own order.
  DeviceView<const float> output(int position) const;
  int output_count() const { return static_cast<int>(plan_.outputs.size()); }

 private:
  Device* device_;
  ModelName name_;
  int most_;
  NetworkPlan plan_;
  Buffer<float> constants_, tensors_;
};

}  // namespace voxscope
