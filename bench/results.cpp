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

std::string line_of(const Result& result) {
  return fmt::format("{:<40}{:>10.1f} us  {:<6}{}", result.name, result.median_us,
                     result.correct ? "ok" : "WRONG", result.note);
}

}  // namespace voxscope::bench
