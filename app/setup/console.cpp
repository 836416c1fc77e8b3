#include "app/setup/console.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "app/engine/platform.hpp"
#include "app/formats/line_stream.hpp"
#include "app/sources/source.hpp"
#include "core/base/problem_log.hpp"

namespace voxscope {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

}  // namespace

void print_result(std::string_view lines) { LineStream("-").write(lines); }

void print_message(Severity severity, std::string_view text) {
  // A progress bar may be on the line. It draws itself again.
  const char* start = stderr_is_terminal() ? kClearLine : "";
  std::fputs(fmt::format("{}voxscope: {}: {}\n", start, name_of(severity), without_passwords(text)).c_str(),
             stderr);
}

void print_problem(const Problem& problem) { print_message(problem.severity, problem.text()); }

ProgressBar::ProgressBar(std::string_view unit, bool wanted)
    : unit_(unit), visible_(wanted && stderr_is_terminal()) {}

ProgressBar::~ProgressBar() {
  if (shown_ != Clock::time_point{}) std::fputs(kClearLine, stderr);
}

void ProgressBar::show(i64 done, std::optional<i64> total) {
  constexpr int kWidth = 24;
  if (!visible_ || Clock::now() - shown_ < std::chrono::milliseconds(100)) return;
  shown_ = Clock::now();
  const double rate = static_cast<double>(done) / seconds_between(start_, shown_);
  std::string line = fmt::format("{} {}, {:.0f} a second; Ctrl-C stops", done, unit_, rate);
  if (total && *total >= done && done > 0) {
    line = fmt::format("[{:<{}}] {}/{} {}, {:.0f} a second, {:.0f} s left",
                       std::string(kWidth * done / *total, '#'), kWidth, done, *total, unit_, rate,
                       static_cast<double>(*total - done) / rate);
  }
  std::fputs((kClearLine + line).c_str(), stderr);
}

}  // namespace voxscope
