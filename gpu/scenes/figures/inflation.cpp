#include "gpu/scenes/figures/inflation.hpp"

#include <vector>

#include "gpu/device/parallel.hpp"

namespace voxscope {

void inflate(Device& device, const Inflation& job) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return inflate_on_gpu(device, job);
  }
  const CpuTimer timer(device, kernels::kFiguresInflate);
  std::array<std::vector<Vec2i>, 2> filled;
  for (int y = 0; y < job.nodes.extent.y; ++y) {
    for (int x = 0; x < job.nodes.extent.x; ++x) {
      job.prepare(x, y);
      if (job.nodes(x, y).gain != 0) filled.at((x + y) % 2).push_back({x, y});
    }
  }
  for (int half = 0; half < 2 * job.sweeps; ++half) {
    const std::vector<Vec2i>& cells = filled.at(half % 2);
    parallel_ranges(static_cast<int>(cells.size()), 1 << 14, [&](int begin, int end) {
      const Inflation local = job;
      for (int index = begin; index < end; ++index) local.relax(cells[index].x, cells[index].y);
    });
  }
}

}  // namespace voxscope
