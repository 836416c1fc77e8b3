#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/portable.hpp"

namespace voxscope {

/// Writes lines to standard output. A full disk throws; a closed pipe does not.
void print_result(std::string_view lines);
/// Writes "voxscope: warning: ..." or the like to standard error.
void print_message(Severity severity, std::string_view text);
void print_problem(const Problem& problem);

/// A line on standard error that shows how far a command has got, where that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view unit, bool wanted = true);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Cheap enough for every frame.
  void show(i64 done, std::optional<i64> total);

 private:
  std::string_view unit_;
  bool visible_;
  Clock::time_point start_ = Clock::now(), shown_;
};

}  // namespace voxscope
