#include <fmt/core.h>

#include "ui/logic/control_names.hpp"
#include "ui/logic/health.hpp"
#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/table.hpp"

namespace voxscope::ui {
namespace {

void problem_row(const LoggedProblem& entry) {
  const Problem& problem = entry.problem;
  ImGui::TableNextColumn();
  dot(colour_of(problem.severity));
  tooltip(capitalised(name_of(problem.severity)));
  ImGui::SameLine(0, px(4));
  text(entry.clock_text(), kLabel);
  cell(capitalised(problem.stage), kLabel);
  ImGui::TableNextColumn();
  if (!problem.call.empty()) wrapped_text(problem.call, kLabel);
  if (!problem.name.empty()) note(problem.name);
  ImGui::TableNextColumn();
  wrapped_text(naming_controls(problem.explanation));
  if (!problem.remedy.empty()) note(capitalised(naming_controls(problem.remedy)));
  number_cell(entry.count > 1 ? fmt::format("×{}", entry.count) : "", kLabel);
}

}  // namespace

void errors_panel(Context& context) {
  const std::vector<LoggedProblem>& entries = context.model.problems->entries();
  const Severity status = health_of(context.model).severity;
  ImGui::AlignTextToFramePadding();
  dot(status == Severity::Note ? kGood : colour_of(status));
  ImGui::SameLine(0, px(4));
  constexpr std::array kVerdicts{"All is well", "Running, with warnings", "Something has failed"};
  text(kVerdicts.at(static_cast<std::size_t>(status)), kLabel);
  align_right(px(112) + px(8) + px(72));
  if (button("Copy report", "Copy this log, with the version and the device, for a bug report.", px(112)))
    context.emit(action::CopyReport{});
  ImGui::SameLine();
  if (const EnabledIf enabled(!entries.empty()); button("Clear", "Empty the log.", px(72)))
    context.emit(action::ClearProblems{});

  constexpr std::array<Column, 5> kColumns{{{"Time", -84},
                                            {"Stage", -70},
                                            {"Call", 1},
                                            {"What happened, and what to do", 2.8F},
                                            {"Repeats", -52, true}}};
  if (entries.empty() || !begin_table("problems", kColumns)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 2));
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) problem_row(*entry);
  ImGui::PopStyleVar();
  ImGui::EndTable();
}

}  // namespace voxscope::ui
