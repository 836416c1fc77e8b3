#include "core/base/problem_log.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxscope {

Problem problem_of(std::string_view stage, const std::exception& error) {
  if (const auto* device_error = dynamic_cast<const DeviceError*>(&error)) return device_error->problem();
  return {.stage = std::string(stage), .explanation = error.what()};
}

void ProblemLog::add(Problem problem) {
  u64 count = 1;
  if (const auto earlier = std::ranges::find(entries_, problem, &LoggedProblem::problem);
      earlier != entries_.end()) {
    count += earlier->count;
    entries_.erase(earlier);
  } else if (entries_.size() == kCapacity) {
    entries_.erase(entries_.begin());
  }
  if (count == 1) ++distinct_;
  entries_.push_back({std::move(problem), std::chrono::system_clock::now(), count});
}

std::optional<Severity> ProblemLog::status() const {
  std::optional<Severity> gravest;
  for (const LoggedProblem& entry : entries_)
    gravest = std::max(gravest.value_or(Severity::Note), entry.problem.severity);
  return gravest;
}

std::string ProblemLog::report(const DeviceInfo& device) const {
  std::string text = fmt::format("voxscope {} on {}", version(), device.name);
  if (device.backend == Backend::Cuda) {
    text += fmt::format(" (sm_{}, driver {}, runtime {})", device.compute_capability, device.driver_version,
                        device.runtime_version);
  }
  text += '\n';
  for (const LoggedProblem& entry : entries_) {
    text += fmt::format("{} {} [{}] {}", entry.clock_text(), name_of(entry.problem.severity),
                        entry.problem.stage, entry.problem.text());
    text += entry.count > 1 ? fmt::format(" ({} times)\n", entry.count) : "\n";
  }
  return text;
}

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames{"note", "warning", "error"};
  return kNames.at(static_cast<std::size_t>(severity));
}

std::string_view version() { return VOXSCOPE_VERSION; }

}  // namespace voxscope
