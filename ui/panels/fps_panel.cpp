#include <fmt/core.h>

#include <algorithm>

#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/table.hpp"

namespace voxscope::ui {
namespace {

void figure(const char* label, const std::string& value, const char* unit, const char* help) {
  ImGui::TableNextColumn();
  ImGui::BeginGroup();
  note(label);
  {
    const UsingFont font(Font::Large);
    text(value);
  }
  draw_text(last_item().max + px(4, -2), {0, 1}, unit, kMuted);
  ImGui::EndGroup();
  tooltip(help);
}

std::string figure_text(double value) {
  return value > 0 ? fmt::format("{:.{}f}", value, value < 99.95 ? 1 : 0) : "–";
}

void rates(const Model& model) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 2));
  if (ImGui::BeginTable("figures", 4)) {
    figure("Capture", figure_text(model.capture.rate), "fps", "Frames that the source delivers each second.");
    figure("Display", figure_text(model.rates.display_fps), "fps", "New frames shown each second.");
    figure("Latency", figure_text(model.rates.latency_ms), "ms",
           "From a frame's capture until the window has been swapped with it on show.");
    figure("Dropped", std::to_string(model.capture.dropped), "",
           "Frames that the source delivered while the window was busy.");
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  plot(model.rates.work_history_ms, {room(), std::max(ImGui::GetContentRegionAvail().y, px(48))},
       "ms of work a frame", true);
}

void stage_row(std::string_view stage, float microseconds, float longest, ImU32 colour) {
  cell(capitalised(stage), kLabel);
  number_cell(duration_text(microseconds));
  ImGui::TableNextColumn();
  meter(microseconds / longest, room(), colour);
}

void stages(const Model& model) {
  constexpr std::array<Column, 3> kColumns{{{"Stage", -96}, {"Time", -70, true}, {"", 1}}};
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, px(8, 1));
  if (begin_table("stages", kColumns)) {
    float longest = std::max({model.rates.work_ms * 1000, model.rates.swap_ms * 1000, 1.0F});
    for (const StageTime& stage : model.report.stages) longest = std::max(longest, stage.time_us);
    for (const StageTime& stage : model.report.stages)
      stage_row(stage.stage, stage.time_us, longest, kAccent);
    stage_row("whole frame", model.rates.work_ms * 1000, longest, kMuted);
    stage_row("swap", model.rates.swap_ms * 1000, longest, kMuted);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

}  // namespace

void fps_panel(Context& context) {
  ImGui::BeginChild("rates", {std::round(room() * 0.54F), 0});
  rates(context.model);
  ImGui::EndChild();
  ImGui::SameLine(0, px(20));
  stages(context.model);
}

}  // namespace voxscope::ui
