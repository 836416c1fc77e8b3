#pragma once

#include <vector>

#include "gpu/networks/step.hpp"

namespace voxscope {

/// How a model lies in one backend's memory. The steps still need to be told where that is.
struct NetworkPlan {
  /// Throws an Error if a batch of `most` is too large to address.
  NetworkPlan(const Model& model, bool for_gpu, int most);

  std::vector<LayerStep> steps;
  std::vector<float> constants;
  int tensor_floats = 0;
  StoredTensor input;                 ///< Four floats a pixel.
  std::vector<StoredTensor> outputs;  ///< Each is one pixel, with a channel for each value.
};

}  // namespace voxscope
