#pragma once

#include "gpu/device/device.hpp"
#include "gpu/networks/step.hpp"

namespace voxscope {

constexpr int kMostLayerThreads = 256;  ///< In a block, which must be one row of whole warps.

/// Enqueues a layer for the first `count` items.
void run_layer_on_gpu(Device& device, const Kernel& kernel, const LayerStep& step, int count);

/// The vectors that the CPU backend computes with.
enum class CpuVectors { Baseline, Avx2 };
CpuVectors widest_cpu_vectors();

/// Computes a layer for one item, on all threads. Each value's sum has one order, whichever thread takes it.
void run_layer_on_cpu(const LayerStep& step, int item, CpuVectors vectors = widest_cpu_vectors());

}  // namespace voxscope
