#pragma once

#include "core/results/columns.hpp"
#include "core/results/landmark_columns.hpp"
#include "core/results/objects.hpp"

#include <voxscope.h>

#include <deque>
#include <set>
#include <string>
#include <vector>

namespace voxscope {

/// Owns what the latest voxscope_table points to.
class CallerTable {
 public:
  /// Leaves out the labels that nothing has. Without `labels`, the rows count from 1.
  voxscope_table of_objects(std::span<const ObjectSums> rows, const Volume& volume,
                            const std::vector<const ObjectColumn*>& columns,
                            std::span<const u32> labels = {});
  voxscope_table of_segments(i64 frame, double time_s, const Analysis& analysis, const Tracks& tracks,
                             const TableFacts& facts, std::span<const u32> segments);
  voxscope_table of_landmarks(std::span<const LandmarkRow> rows);

 private:
  /// `row` gives the row at an index.
  template <class Column, class Row>
  void add(const Column& column, std::size_t count, const Row& row);
  const char* kept(std::string_view text) { return texts_.emplace(text).first->c_str(); }

  std::vector<voxscope_column> columns_;
  std::deque<std::vector<double>> numbers_;
  std::deque<std::vector<const char*>> cells_;
  std::set<std::string> texts_;
};

}  // namespace voxscope
