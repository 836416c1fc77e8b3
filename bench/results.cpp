#include "bench/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace voxscope::bench {

void Results::add(Result result) {
  fmt::print(stderr, "{}\n", line_of(result));
  results_.push_back(std::move(result));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

double host_microseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double host_median_us(int runs, const std::function<void()>& work) {
  std::vector<double> times(runs);
  for (double& time : times) time = host_microseconds(work);
  return median(times);
}

void print_launches(Device& device, const std::function<void()>& work) {
  device.launches().forget_reports();
  for (int i = 0; i < 3; ++i) {
    device.launches().begin_frame(true);
    work();
    device.synchronise();
  }
  device.launches().begin_frame(false);
  for (const LaunchReport& launch : device.report().launches) {
    const std::string resources = device.is_cuda() ? fmt::format("{:>5} registers{:>5.0f}% occupancy",
                                                                 launch.registers, 100 * launch.occupancy)
                                                   : "";
    fmt::print(stderr, "    {:<18}{:>3} x {:>8.1f} us{}\n", launch.kernel->name, launch.launches,
               launch.time_us / launch.launches, resources);
  }
}

std::string line_of(const Result& result) {
  return fmt::format("{:<40}{:>10.1f} us  {:<6}{}", result.name, result.median_us,
                     result.correct ? "ok" : "WRONG", result.note);
}

}  // namespace voxscope::bench
