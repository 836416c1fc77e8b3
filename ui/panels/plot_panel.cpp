#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace voxscope::ui {

namespace {

using PlotKind = PlotChoice::Kind;

/// Returns the column that is chosen, or null for the count.
const SegmentColumn* choose_column(PlotChoice& choice, const Model& model) {
  Columns columns = columns_for(*model.analysis, model.facts);
  std::erase_if(columns, [](const SegmentColumn* column) {
    return column->value == nullptr || column->name == "frame" || column->name == "time_s" ||
           column->name == "id" || column->name == "track";
  });
  if (choice.kind == PlotKind::OverTime) columns.insert(columns.begin(), nullptr);
  std::vector<std::string> names;
  for (const SegmentColumn* column : columns) names.emplace_back(column != nullptr ? column->name : "count");
  auto index =
      static_cast<int>((std::ranges::find(names, choice.column) - names.begin()) % std::ssize(names));
  ImGui::SetNextItemWidth(px(150));
  if (dropdown(names, index)) choice.column = names[index];
  return columns[index];
}

/// Of one track, or of every segment for track 0.
std::vector<float> values_of(const Model& model, const SegmentColumn& column, u32 track) {
  std::vector<float> values;
  for (std::size_t index = 0; index < model.analysis->segments.size(); ++index) {
    if (track != 0 && model.tracks->numbers[index] != track) continue;
    const double value =
        column.value({model.frame.index, model.time_s, *model.analysis, *model.tracks, model.facts, index});
    if (std::isfinite(value)) values.push_back(static_cast<float>(value));
  }
  return values;
}

void explain(const std::string& words) {
  ImGui::SameLine(0, px(12));
  ImGui::AlignTextToFramePadding();
  text(elided(words, room()), kMuted);
}

ImVec2 rest() { return {room(), std::max(ImGui::GetContentRegionAvail().y, px(48))}; }

void plot_over_time(Context& context) {
  const Model& model = context.model;
  PlotChoice& choice = context.state.plot;
  const SegmentColumn* column = choose_column(choice, model);
  const u32 track = context.state.selected_track;
  std::string subject = "Segments in each frame";
  auto value = static_cast<float>(model.analysis->segments.size());
  if (column != nullptr) {
    subject = track != 0 ? fmt::format("{} of track {}", column->name, track)
                         : fmt::format("Mean {}. Select a track for its own", column->name);
    const std::vector<float> values = values_of(model, *column, track);
    value = std::reduce(values.begin(), values.end()) / static_cast<float>(values.size());
  }
  choice.series.add(model.frame, subject, value);
  explain(subject);
  plot(choice.series.values(), rest(), "", false, choice.series.frames());
}

void plot_histogram(Context& context) {
  const std::vector<float> values =
      values_of(context.model, *choose_column(context.state.plot, context.model), 0);
  explain(fmt::format("{} segments of this frame", values.size()));
  const auto [low, high] = values.empty() ? std::ranges::minmax_result<float>{} : std::ranges::minmax(values);
  plot_bins(binned(values), {low, high}, rest());
}

void plot_profile(Context& context) {
  const auto& ruler = context.state.picture_ruler;
  if (button("Draw the line", "Then drag on the 2D view (D).")) context.state.tool = Tool::Ruler;
  explain("The grey value or luma along the ruler");
  plot(ruler ? context.inspector.profile(ruler->first, ruler->second) : std::span<const float>(), rest(), "");
}

}  // namespace

void plot_panel(Context& context) {
  if (context.model.analysis == nullptr) return note("There is no frame to plot.");
  PlotKind& kind = context.state.plot.kind;
  ImGui::SetNextItemWidth(px(270));
  if (auto index = static_cast<int>(kind);
      chooser(std::array<std::string, 3>{"Over time", "Histogram", "Profile"}, index))
    kind = static_cast<PlotKind>(index);
  ImGui::SameLine(0, px(12));
  const IdScope id("subject");
  if (kind == PlotKind::OverTime) plot_over_time(context);
  if (kind == PlotKind::Histogram) plot_histogram(context);
  if (kind == PlotKind::Profile) plot_profile(context);
}

}  // namespace voxscope::ui
