#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/table.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace voxscope::ui {
namespace {

using ObjectColumns = std::vector<const ObjectColumn*>;

double value_of(const Model& model, const ObjectColumn& column, std::size_t index) {
  return column.value({static_cast<u32>(index + 1), model.objects->rows[index], model.voxels});
}

void object_row(Context& context, const ObjectColumns& shown, std::size_t index) {
  const auto object = static_cast<u32>(index + 1);
  const IdScope id(static_cast<int>(object));
  ImGui::TableNextColumn();
  const bool selected = object == context.state.selected_track;
  if (ImGui::Selectable("##row", selected, ImGuiSelectableFlags_SpanAllColumns)) {
    context.state.selected_track = selected ? 0 : object;
    context.state.crosshair = (context.model.objects->rows[index].centroid() + thrice(0.5)).as<int>();
  }
  ImGui::SameLine(0, 0);
  dotted_cell(ink(track_colour(object)), std::to_string(object));
  for (const ObjectColumn* column : std::span(shown).subspan(1)) {
    const double value = value_of(context.model, *column, index);
    const bool is_plain = column->is_whole || (std::abs(value) >= 1000 && std::abs(value) < 1e9);
    const bool is_position =
        column->group == ObjectColumn::Group::Always || column->group == ObjectColumn::Group::Solid;
    number_cell(is_plain ? fmt::format("{:.0f}", value)
                         : (is_position ? fmt::format("{:.1f}", value) : fmt::format("{:.4g}", value)));
  }
}

}  // namespace

void object_table(Context& context) {
  const Model& model = context.model;
  if (model.objects->rows.empty())
    return note("There are no objects. Widen the range, or relax the clean-up, in the Segments panel.");
  ObjectColumns shown = object_columns();
  std::erase_if(shown, [](const ObjectColumn* column) { return column->title == nullptr; });
  const std::string unit = unit_text(model.voxels.unit);
  std::vector<std::string> titles(shown.size());
  std::vector<Column> headings(shown.size());
  for (std::size_t index = 0; index < shown.size(); ++index) {
    const ObjectColumn& column = *shown[index];
    const bool has_unit = column.group == ObjectColumn::Group::Real && !unit.empty();
    titles[index] = column.title;
    if (has_unit) titles[index] += fmt::format(" ({}{})", unit, titles[index] == "Volume" ? "³" : "");
    headings[index] = {titles[index].c_str(), has_unit ? 1.5F : 1, index > 0, column.help};
  }
  if (!begin_table("objects", headings, true)) return;
  const bool reveals = std::exchange(context.state.reveal_selection, false);
  sorted_rows(
      model.objects->rows.size(),
      [&](std::size_t index, int column) { return value_of(model, *shown.at(column), index); },
      [&](std::size_t index) { object_row(context, shown, index); },
      reveals ? context.state.selected_track - 1 : SIZE_MAX);
  ImGui::EndTable();
}

}  // namespace voxscope::ui
