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

void stages(const Model& model) {
  std::vector<StageTime> rows = model.report.stages;
  float longest = 1;
  for (const StageTime& stage : rows) longest = std::max(longest, stage.time_us);
  const std::size_t stage_count = rows.size();
  rows.insert(rows.end(), {{"all work", model.rates.work_ms * 1000}, {"swap", model.rates.swap_ms * 1000}});

  // Two columns of stages, so that all of them fit the drawer.
  constexpr std::array<Column, 6> kColumns{
      {{"Stage", -56}, {"Time", -58, true}, {"", 1}, {"", -56}, {"", -58, true}, {"", 1}}};
  const std::size_t lines = divide_up<std::size_t>(rows.size(), 2);
  const UsingFont font(Font::Small);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, px(5, 2));
  if (begin_table("stages", kColumns)) {
    for (std::size_t place = 0; place < rows.size(); ++place) {
      const std::size_t index = place / 2 + place % 2 * lines;
      cell(capitalised(rows[index].stage), index < stage_count ? kLabel : kMuted);
      number_cell(duration_text(rows[index].time_us));
      ImGui::TableNextColumn();
      if (index < stage_count) meter(rows[index].time_us / longest, room());
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

}  // namespace

void fps_panel(Context& context) {
  ImGui::BeginChild("rates", {std::round(room() * 0.48F), 0});
  rates(context.model);
  ImGui::EndChild();
  ImGui::SameLine(0, px(20));
  stages(context.model);
}

}  // namespace voxscope::ui
