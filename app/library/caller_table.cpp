#include "app/library/caller_table.hpp"

namespace voxscope {

voxscope_table CallerTable::of_objects(std::span<const ObjectSums> rows, const Volume& volume,
                                       const std::vector<const ObjectColumn*>& columns,
                                       std::span<const u32> labels) {
  *this = {};
  for (const ObjectColumn* column : columns) {
    std::vector<double>& numbers = numbers_.emplace_back();
    for (u32 row = 0; row < rows.size(); ++row)
      if (rows[row].voxels > 0)
        numbers.push_back(column->value({labels.empty() ? row + 1 : labels[row], rows[row], volume}));
    columns_.push_back(
        {column->name, column->is_whole ? VOXSCOPE_WHOLE : VOXSCOPE_REAL, numbers.data(), nullptr});
  }
  return {numbers_.front().size(), columns_.size(), columns_.data()};
}

template <class Column, class Row>
void CallerTable::add(const Column& column, std::size_t count, const Row& row) {
  if (column.value == nullptr) {
    std::vector<const char*>& cells = cells_.emplace_back(count);
    for (std::size_t index = 0; index < count; ++index) cells[index] = kept(column.text(row(index)));
    columns_.push_back({kept(column.name), VOXSCOPE_TEXT, nullptr, cells.data()});
  } else {
    std::vector<double>& numbers = numbers_.emplace_back(count);
    for (std::size_t index = 0; index < count; ++index) numbers[index] = column.value(row(index));
    columns_.push_back(
        {kept(column.name), column.decimals == 0 ? VOXSCOPE_WHOLE : VOXSCOPE_REAL, numbers.data(), nullptr});
  }
}

voxscope_table CallerTable::of_segments(i64 frame, double time_s, const Analysis& analysis,
                                        const Tracks& tracks, const TableFacts& facts,
                                        std::span<const u32> segments) {
  *this = {};
  const std::size_t count = segments.size();
  const auto row = [&](std::size_t index) {
    return SegmentRow{frame, time_s, analysis, tracks, facts, segments[index]};
  };
  for (const SegmentColumn* column : columns_for(analysis, facts)) add(*column, count, row);
  return {count, columns_.size(), columns_.data()};
}

voxscope_table CallerTable::of_landmarks(std::span<const LandmarkRow> rows) {
  *this = {};
  for (const LandmarkColumn& column : landmark_columns())
    add(column, rows.size(), [&](std::size_t index) { return rows[index]; });
  return {rows.size(), columns_.size(), columns_.data()};
}

}  // namespace voxscope
