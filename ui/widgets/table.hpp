#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "ui/widgets/theme.hpp"

namespace voxscope::ui {

struct Column {
  const char* title;
  float weight;  ///< Its share of the width. Negative: that many units of layout, whatever the width.
  bool numeric = false;
  const char* help = "";
};

/// Begins a table that fills the pane and scrolls under its headings. If it returns true, add rows and
/// call ImGui::EndTable. A sortable one starts sorted by its first column.
bool begin_table(const char* name, std::span<const Column> columns, bool sortable = false);
/// Each fills the next cell.
void cell(std::string_view words, ImU32 colour = kText);
void number_cell(std::string_view words, ImU32 colour = kText);

/// Continues the present cell with a dot and words.
void dotted_cell(ImU32 colour, std::string_view words);

/// Draws the rows of a sortable table that are in sight, in the order of `key(row, column)`. It scrolls to
/// the row `revealed`, if there is one.
void sorted_rows(std::size_t count, const std::function<double(std::size_t, int)>& key,
                 const std::function<void(std::size_t)>& draw, std::size_t revealed);

}  // namespace voxscope::ui
