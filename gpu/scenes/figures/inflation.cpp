#include "gpu/scenes/figures/inflation.hpp"

#include <vector>

#include "gpu/device/parallel.hpp"

namespace voxscope {
namespace {

void inflate_slice(const Inflation& job, int z) {
  std::array<std::vector<Vec2i>, 2> filled;
  Vec3i low = job.regions.extent.vec(), high;
  for (int y = 0; y < job.regions.extent.y; ++y) {
    for (int x = 0; x < job.regions.extent.x; ++x) {
      if (job.regions(x, y, z) == 0) continue;
      filled.at((x + y) % 2).push_back({x, y});
      low = least_of(low, {x, y, 0}), high = greatest_of(high, {x + 1, y + 1, 0});
    }
  }
  if (high.x == 0) return;
  const Inflation::Plan plan = job.plan_for({high.x - low.x, high.y - low.y});
  for (const std::vector<Vec2i>& cells : filled) {
    for (const Vec2i cell : cells) job.prepare(cell.x, cell.y, z, plan.relaxation);
  }
  for (int half = 0; half < 2 * plan.sweeps; ++half) {
    const std::vector<Vec2i>& cells = filled.at(half % 2);
    parallel_ranges(static_cast<int>(cells.size()), 1 << 14, [&](int begin, int end) {
      const Inflation local = job;
      for (int index = begin; index < end; ++index) local.relax(cells[index].x, cells[index].y, z);
    });
  }
}

}  // namespace

void inflate(Device& device, const Inflation& job) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return inflate_on_gpu(device, job);
  }
  const CpuTimer timer(device, kernels::kFiguresInflate);
  for (int z = 0; z < job.regions.extent.z; ++z) inflate_slice(job, z);
}

}  // namespace voxscope
