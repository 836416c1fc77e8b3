#pragma once

#include <functional>

#include "gpu/device/device.hpp"

// What the CPU backend's loops are made of.

namespace voxscope {

int cpu_threads();

/// Calls `work(begin, end)` on ranges that together cover 0 to `count`, on all threads. A range of
/// `grain` or fewer is not split.
void parallel_ranges(int count, int grain, const std::function<void(int, int)>& work);

/// Reports the time of its scope as that of a kernel.
class CpuTimer {
 public:
  CpuTimer(Device& device, const Kernel& kernel);
  ~CpuTimer();
  CpuTimer(const CpuTimer&) = delete;
  CpuTimer& operator=(const CpuTimer&) = delete;

 private:
  LaunchLog& log_;
  const Kernel& kernel_;
  double start_us_;
};

}  // namespace voxscope
