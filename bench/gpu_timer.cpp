#include "bench/gpu_timer.hpp"

#include <fmt/core.h>

namespace voxscope::bench {
namespace {

constexpr int kWarmUps = 5;

void print_launches(Device& device, const std::function<void()>& work) {
  device.launches().forget_reports();
  for (int i = 0; i < kWarmUps; ++i) {
    device.launches().begin_frame(true);
    work();
    device.synchronise();
  }
  device.launches().begin_frame(false);
  for (const LaunchReport& launch : device.report().launches) {
    fmt::print(stderr, "    {:<18}{:>3} x {:>8.1f} us  {:>3} registers  {:>3.0f}% occupancy\n",
               launch.kernel->name, launch.launches, launch.time_us / launch.launches, launch.registers,
               100 * launch.occupancy);
  }
}

}  // namespace

double gpu_median_us(const Results& results, Device& device, const std::function<void()>& work) {
  CudaDevice& gpu = as_cuda(device);
  std::vector<Event> marks;
  for (int i = 0; i < 2 * results.repeats; ++i) marks.push_back(make_event());
  for (int i = 0; i < lesser(kWarmUps, results.repeats); ++i) work(), gpu.stream();
  for (std::size_t i = 0; i < marks.size(); i += 2) {
    record(marks[i], gpu.stream());
    work();
    record(marks[i + 1], gpu.stream());
  }
  gpu.synchronise();

  std::vector<double> times;
  for (std::size_t i = 0; i < marks.size(); i += 2)
    times.push_back(microseconds_between(marks[i], marks[i + 1]));
  if (results.launches) print_launches(device, work);
  return median(times);
}

}  // namespace voxscope::bench
