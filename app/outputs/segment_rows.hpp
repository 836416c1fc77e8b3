#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/results/columns.hpp"
#include "core/results/people.hpp"
#include "core/results/report.hpp"
#include "core/results/tracks.hpp"

namespace voxscope {

/// Tabs are for pasting into a spreadsheet.
enum class TableFormat { Csv, JsonLines, Tabs };

/// JSON Lines for .jsonl and .ndjson, else CSV.
TableFormat table_format_of(const std::filesystem::path& file);

/// One frame's rows.
struct FrameRows {
  i64 frame = 0;
  double time_s = 0;
  std::shared_ptr<const Analysis> analysis;
  std::shared_ptr<const Tracks> tracks;
  TableFacts facts;
  std::vector<bool> left_out;  ///< For each segment, or empty: whether its track is too short.
  std::shared_ptr<const std::vector<Person>> people;  ///< Null unless the segments are people.

  std::vector<std::vector<double>> channels{};  ///< For each of those columns, each segment's value.

  bool keeps(std::size_t index) const { return left_out.empty() || !left_out[index]; }
};

/// The CSV's first line. JSON Lines has none.
std::string table_header(const Columns& columns, TableFormat format);
/// Appends a line for each segment.
void append_rows(std::string& text, const FrameRows& rows, const Columns& columns, TableFormat format);

/// A cell of a table whose columns depend on the settings. NaN is an empty one.
struct TableCell {
  std::string column;
  std::variant<i64, double, std::string> value;
};

/// The line for these cells; with `header`, the CSV's first line instead.
std::string line_of(std::span<const TableCell> cells, TableFormat format, bool header = false);

}  // namespace voxscope
