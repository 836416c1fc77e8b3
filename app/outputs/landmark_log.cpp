#include "app/outputs/landmark_log.hpp"

#include <cmath>

#include "core/results/landmark_columns.hpp"

namespace voxscope {
namespace {

std::vector<TableCell> landmark_cells(const FrameRows& rows, const LandmarkRow& row, bool has_file) {
  std::vector<TableCell> cells{{"frame", rows.frame}, {"time_s", rows.time_s}};
  for (const LandmarkColumn& column : landmark_columns()) {
    TableCell& cell = cells.emplace_back(TableCell{std::string(column.name), i64{}});
    if (column.text != nullptr) {
      cell.value = std::string(column.text(row));
    } else {
      const double steps = std::pow(10, column.decimals);
      cell.value = std::round(column.value(row) * steps) / steps;
    }
  }
  if (has_file) cells.push_back({"file", rows.facts.file.value_or("")});
  return cells;
}

}  // namespace

LandmarkLog::LandmarkLog(const std::filesystem::path& file, const TableFacts& facts)
    : stream_(file), format_(table_format_of(file)), has_file_(facts.file) {
  reader_gone_ = !stream_.write(line_of(landmark_cells({}, {}, has_file_), format_, true));
}

void LandmarkLog::add(const FrameRows& rows) {
  std::string lines;
  for (const LandmarkRow& row : landmark_rows(*rows.people, rows.analysis->segments, rows.tracks->numbers))
    if (rows.keeps(row.segment)) lines += line_of(landmark_cells(rows, row, has_file_), format_);
  reader_gone_ = !stream_.write(lines);
}

}  // namespace voxscope
