#include "ui/widgets/table.hpp"

#include <algorithm>
#include <cmath>
#include <vector>
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {
namespace {

/// ImGui's heading does the sorting. Its title and arrow are drawn here, to line up with numbers.
void column_heading(const Column& column, int index, bool sortable) {
  const IdScope id(index);
  ImGui::TableNextColumn();
  const UsingFont font(Font::Small);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Box box{corner, corner + ImVec2{room(), ImGui::GetTextLineHeight()}};
  const ImGuiTableSortSpecs* sorting = sortable ? ImGui::TableGetSortSpecs() : nullptr;
  const bool sorted = sorting != nullptr && sorting->SpecsCount > 0 && sorting->Specs->ColumnIndex == index;
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  if (sortable) {
    ImGui::TableHeader("");
  } else {
    ImGui::Dummy(box.size());
  }
  ImGui::PopStyleColor();
  tooltip(column.help);
  const float side = column.numeric ? 1 : 0;
  draw_text(box.at(side, 0.5F), {side, 0.5F}, column.title, sorted ? kAccent : kMuted);
  if (!sorted) return;
  const float beside = (size_of(column.title).x + px(9)) * (column.numeric ? -1.0F : 1.0F);
  draw_icon(sorting->Specs->SortDirection == ImGuiSortDirection_Ascending ? Icon::Up : Icon::Down,
            box.at(side, 0.5F) + ImVec2{beside, 0}, kAccent);
}

}  // namespace

bool begin_table(const char* name, std::span<const Column> columns, bool sortable) {
  const int count = static_cast<int>(columns.size());
  if (!ImGui::BeginTable(name, count,
                         ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX |
                             (sortable ? ImGuiTableFlags_Sortable : 0))) {
    return false;
  }
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const Column& column : columns) {
    const bool fixed = column.weight < 0;
    ImGui::TableSetupColumn(column.title,
                            fixed ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
                            fixed ? px(-column.weight) : column.weight);
  }
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (int index = 0; index < count; ++index) column_heading(columns[index], index, sortable);
  return true;
}

void cell(std::string_view words, ImU32 colour) {
  ImGui::TableNextColumn();
  const std::string shown = elided(words, room());
  text(shown, colour);
  if (shown != words) tooltip(words);
}

void number_cell(std::string_view words, ImU32 colour) {
  ImGui::TableNextColumn();
  text_right(words, colour);
}

void dotted_cell(ImU32 colour, std::string_view words) {
  dot(colour);
  ImGui::SameLine(0, px(4));
  text(elided(words, room()));
}

void sorted_rows(std::size_t count, const std::function<double(std::size_t, int)>& key,
                 const std::function<void(std::size_t)>& draw, std::size_t revealed) {
  const ImGuiTableSortSpecs* sorting = ImGui::TableGetSortSpecs();
  const bool sorted = sorting != nullptr && sorting->SpecsCount > 0;
  const int column = sorted ? sorting->Specs->ColumnIndex : 0;
  const double sign = sorted && sorting->Specs->SortDirection == ImGuiSortDirection_Descending ? -1 : 1;
  std::vector<std::pair<double, std::size_t>> rows(count);
  for (std::size_t index = 0; index < count; ++index) {
    const double value = key(index, column);
    rows[index] = {std::isnan(value) ? HUGE_VAL : sign * value, index};  // An empty cell goes last.
  }

  const float row_height = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
  if (revealed < count) {
    const auto above = std::ranges::count_if(rows, [&](const auto& row) { return row < rows[revealed]; });
    ImGui::SetScrollY(std::max(0.0F, (above + 1.5F) * row_height - ImGui::GetWindowHeight() / 2));
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), row_height);
  while (clipper.Step()) {
    // Only the rows in sight are put in order, so a table of a million stays cheap.
    const auto first = rows.begin() + clipper.DisplayStart;
    const auto last = rows.begin() + clipper.DisplayEnd;
    std::nth_element(rows.begin(), first, rows.end());
    std::partial_sort(first, last, rows.end());
    for (auto row = first; row != last; ++row) {
      ImGui::TableNextRow();
      draw(row->second);
    }
  }
}

}  // namespace voxscope::ui
