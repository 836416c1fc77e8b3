#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/device/device.hpp"

namespace voxscope::bench {

struct Result {
  std::string name;
  double median_us = 0;
  bool correct = true;  ///< Whether the output agreed with the naive reference.
  std::string note;
};

/// Which benchmarks to run, and what they found. Peers' names begin with "peer/".
class Results {
 public:
  std::string only;  ///< A part of the names to run. Empty: all.
  int repeats = 100;
  bool launches = false;  ///< Whether to print each kernel's time too.
  bool peers = true;

  bool wants(const std::string& name) const { return name.find(only) != std::string::npos; }
  /// Keeps a result and prints it as progress.
  void add(Result result);
  const std::vector<Result>& all() const { return results_; }

 private:
  std::vector<Result> results_;
};

double median(std::vector<double> values);
double host_microseconds(const std::function<void()>& work);
double host_median_us(int runs, const std::function<void()>& work);
/// Runs `work` as a timed frame and prints each kernel's time.
void print_launches(Device& device, const std::function<void()>& work);
/// One line of the table.
std::string line_of(const Result& result);

}  // namespace voxscope::bench
