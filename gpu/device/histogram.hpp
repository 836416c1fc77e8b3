#pragma once

#include <vector>

#include "gpu/device/buffer.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/device/intrinsics.hpp"

// A binner is called as `binner(x, y, z, count)`, and calls `count(bin)` for each bin that the
// element falls in. A stage's .cu file makes the kernel with `template struct HistogramOnGpu<Binner>;`.

namespace voxscope {

namespace kernels {
inline constexpr std::array<Size3, 3> kWholeLines{{{128}, {256}, {512}}};
inline const NamedKernel kHistogram{"histogram", "mask", kLine, kWholeLines};
}  // namespace kernels

template <class Binner>
struct HistogramOnGpu {
  static void run(Device& device, Size3 extent, const Binner& binner, DeviceView<u32> bins);
};

/// Enqueues counting every position of `extent` into `bins`, which start from zero.
template <class Binner>
void histogram(Device& device, Size3 extent, const Binner& binner, Buffer<u32>& bins) {
  bins.clear();
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return HistogramOnGpu<Binner>::run(device, extent, binner, bins.view());
  }
  const CpuTimer timer(device, kernels::kHistogram);
  const int rows = extent.y * extent.z;
  parallel_ranges(rows, divide_up(rows, 2 * cpu_threads()), [&](int begin, int end) {
    std::vector<u32> counts(bins.extent().x);
    for (int row = begin; row < end; ++row) {
      for (int x = 0; x < extent.x; ++x)
        binner(x, row % extent.y, row / extent.y, [&](int bin) { ++counts[bin]; });
    }
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      if (counts[bin] > 0) atomic_add(bins.data() + bin, counts[bin]);
    }
  });
}

}  // namespace voxscope
