#include <algorithm>

#include "gpu/device/parallel.hpp"
#include "gpu/networks/layers.hpp"
#include "gpu/networks/plan.hpp"
#include "tests/fuzz/fuzz.hpp"

// One thread, so that an input always takes the same path.
void voxscope::parallel_ranges(int count, int /*grain*/, const std::function<void(int, int)>& work) {
  work(0, count);
}

/// Whatever the reader accepts must stay within its memory when it runs.
void voxscope::fuzz::try_input(std::string_view bytes) {
  const Model model = read_model(bytes);
  if (std::ranges::any_of(model.layers,
                          [](const NetworkLayer& layer) { return layer.shape.values() > 10000; }))
    return;
  require(NetworkPlan(model, true, 2).steps.size() == model.layers.size() - 1);
  NetworkPlan plan(model, false, 1);
  std::vector<float> tensors(plan.tensor_floats), constants(plan.constants);
  for (LayerStep& step : plan.steps) {
    step.tensors = tensors.data();
    step.constants = constants.data();
    run_layer_on_cpu(step, 0, CpuVectors::Baseline);
  }
}
