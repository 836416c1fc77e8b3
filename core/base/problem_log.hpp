#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/results/report.hpp"

namespace voxscope {

struct LoggedProblem {
  Problem problem;
  std::chrono::system_clock::time_point time;  ///< Of the latest repeat.
  u64 count = 1;

  std::string clock_text() const { return local_time("%T", time); }
};

/// An exception as a failure of `stage`. A DeviceError keeps its own details.
Problem problem_of(std::string_view stage, const std::exception& error);

/// What the Errors panel lists. It belongs to one thread.
class ProblemLog {
 public:
  static constexpr std::size_t kCapacity = 200;

  /// A repeat folds into its earlier entry, which moves to the end. Past the capacity the oldest goes.
  void add(Problem problem);
  void clear() { entries_.clear(); }

  /// Oldest first.
  const std::vector<LoggedProblem>& entries() const { return entries_; }
  /// How many entries have ever been made, so that a reader can tell when there is a new one.
  u64 distinct() const { return distinct_; }
  /// The status light: the gravest entry's severity, or nothing if the log is empty.
  std::optional<Severity> status() const;
  /// The log as text to paste into a bug report, headed by the version and the device.
  std::string report(const DeviceInfo& device) const;

 private:
  std::vector<LoggedProblem> entries_;
  u64 distinct_ = 0;
};

/// "note", "warning" or "error".
std::string_view name_of(Severity severity);
/// The program's version, such as "1.2.0".
std::string_view version();

}  // namespace voxscope
