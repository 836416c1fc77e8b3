#include "bench/gpu_timer.hpp"

#include <algorithm>

namespace voxscope::bench {
constexpr int kWarmUps = 5;

double gpu_median_us(const Results& results, Device& device, const std::function<void()>& work) {
  CudaDevice& gpu = as_cuda(device);
  std::vector<Event> marks(2 * results.repeats);
  std::ranges::generate(marks, [] { return make_event(); });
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
