#pragma once

#include <functional>

#include "bench/results.hpp"
#include "gpu/device/cuda/cuda_device.hpp"

namespace voxscope::bench {

/// The median time between CUDA events around `work`, after warm-up. `work` enqueues launches on the
/// device, or puts them on its stream.
double gpu_median_us(const Results& results, Device& device, const std::function<void()>& work);

}  // namespace voxscope::bench
