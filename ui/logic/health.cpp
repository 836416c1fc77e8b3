#include "ui/logic/health.hpp"

namespace voxscope::ui {

Health health_of(const Model& model) {
  Health health;
  for (const LoggedProblem& entry : model.problems->entries()) {
    const Problem& problem = entry.problem;
    if (problem.severity == Severity::Note) continue;
    ++health.problems;
    const bool lasts = !problem.call.empty() || problem.stage == "output";
    if (!lasts && entry.time < model.source_opened) continue;
    const Severity severity = lasts ? problem.severity : Severity::Warning;
    if (severity < health.severity) continue;
    health.severity = severity;
    health.reason = problem.text();
  }
  if (model.capture.state == CaptureState::Failed)
    return {Severity::Failure, model.capture.message, health.problems};
  if (!model.failure.empty()) return {Severity::Failure, model.failure, health.problems};
  return health;
}

}  // namespace voxscope::ui
