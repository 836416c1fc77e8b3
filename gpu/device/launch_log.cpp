#include "gpu/device/launch_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace voxscope {

constexpr std::size_t kHistoryLength = 120;

void LaunchLog::set_shapes(const BlockShapes& shapes) {
  if (shapes == shapes_) return;
  shapes_ = shapes;
  std::erase_if(refused_, [&](const auto& refused) { return !shapes.contains(refused.first); });
}

void LaunchLog::begin_frame(bool timed) {
  timed_ = timed;
  if (timed) ++timed_frames_;
}

std::vector<Problem> LaunchLog::take_problems() { return std::exchange(problems_, {}); }

Size3 LaunchLog::shape_for(const Kernel& kernel, const LaunchLimits& limits, int kernel_threads) {
  const auto asked = shapes_.find(kernel.name);
  if (asked == shapes_.end()) return kernel.block;
  const auto reason = refusal(kernel, asked->second, limits, kernel_threads);
  if (!reason) return asked->second;
  if (std::exchange(refused_[asked->first], asked->second) != asked->second) {
    add_problem({.severity = Severity::Warning,
                 .stage = std::string(kernel.stage),
                 .call = asked->first,
                 .explanation = *reason,
                 .remedy = fmt::format("it runs as {} meanwhile", shape_text(kernel.block))});
  }
  return kernel.block;
}

LaunchReport& LaunchLog::record(const Kernel& kernel, std::size_t bytes, float time_us) {
  auto& [report, frame, turn] = entries_[&kernel];
  if (std::exchange(frame, timed_frames_) != timed_frames_) {
    if (report.history_us.size() == kHistoryLength) report.history_us.erase(report.history_us.begin());
    report = {.kernel = &kernel, .history_us = std::move(report.history_us)};
    report.history_us.push_back(0);
    turn = ++turns_;
  }
  ++report.launches;
  report.bytes += bytes;
  report.time_us += time_us;
  report.history_us.back() = report.time_us;
  return report;
}

FrameReport LaunchLog::report() const {
  std::map<std::string_view, u64> latest;
  for (const auto& [kernel, entry] : entries_)
    latest[kernel->stage] = greater(latest[kernel->stage], entry.frame);
  // Every stage in use runs again after a split, so any that did not is no longer in use.
  const u64 latest_split = latest["split"];

  const auto has_run = [&](const Kernel* kernel, const Entry& entry) {
    return entry.frame >= greater(latest_split, latest[kernel->stage]);
  };
  // The networks that search run on few frames. They keep their rows meanwhile, so that they can be tuned.
  const bool seeks_people = std::ranges::any_of(entries_, [&](const auto& named) {
    return named.first->name.starts_with("people.") && has_run(named.first, named.second);
  });

  std::map<std::pair<int, u64>, const Entry*> in_order;
  for (const auto& [kernel, entry] : entries_) {
    if (has_run(kernel, entry) || (seeks_people && kernel->duty == Duty::Search))
      in_order[{stage_rank(kernel->stage), entry.turn}] = &entry;
  }

  FrameReport result;
  if (upload_us_ > 0) result.stages.push_back({"upload", upload_us_});
  for (const auto& [place, entry] : in_order) {
    const LaunchReport& launch = result.launches.emplace_back(entry->report);
    if (!has_run(launch.kernel, *entry)) continue;
    if (result.stages.empty() || result.stages.back().stage != launch.kernel->stage)
      result.stages.push_back({launch.kernel->stage});
    result.stages.back().time_us += launch.time_us;
  }
  return result;
}

void LaunchLog::forget_reports() {
  entries_.clear();
  upload_us_ = 0;
}

}  // namespace voxscope
