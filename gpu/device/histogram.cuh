#pragma once

#include "gpu/device/histogram.hpp"
#include "gpu/device/launch.cuh"

namespace voxscope {

template <class Binner>
struct HistogramArguments {
  Size3 extent;
  Binner binner;
  DeviceView<u32> bins;
  int shared_bins;
};

/// A few long-lived blocks count in shared memory, since a flat picture would queue millions of
/// atomics on one global address.
template <class Binner>
__global__ void histogram_kernel(const __grid_constant__ HistogramArguments<Binner> job) {
  extern __shared__ u32 block_counts[];
  for (int bin = thread_rank(); bin < job.shared_bins; bin += block_threads()) block_counts[bin] = 0;
  __syncthreads();
  const auto count = [&](int bin) {
    if (bin < job.shared_bins) {
      atomicAdd(block_counts + bin, 1U);
    } else {
      atomicAdd(&job.bins[bin], 1U);
    }
  };
  for (int row = static_cast<int>(blockIdx.x); row < job.extent.y * job.extent.z;
       row += static_cast<int>(gridDim.x)) {
    for (int x = thread_rank(); x < job.extent.x; x += block_threads())
      job.binner(x, row % job.extent.y, row / job.extent.y, count);
  }
  __syncthreads();
  for (int bin = thread_rank(); bin < job.shared_bins; bin += block_threads()) {
    if (block_counts[bin] > 0) atomicAdd(&job.bins[bin], block_counts[bin]);
  }
}

template <class Binner>
void HistogramOnGpu<Binner>::run(Device& device, Size3 extent, const Binner& binner, DeviceView<u32> bins) {
  constexpr int kThreads = 1 << 17;
  constexpr int kMostSharedBins = 4096;
  const int shared_bins = lesser(bins.extent.x, kMostSharedBins);
  launch(device, kernels::kHistogram, histogram_kernel<Binner>,
         {.threads = {kThreads}, .shared_bytes = shared_bins * sizeof(u32)},
         {extent, binner, bins, shared_bins});
}

}  // namespace voxscope
