#pragma once

#include <span>
#include <vector>

namespace voxscope {

/// A row and a column that may be paired, and what that is worth: above 0.
struct Pairing {
  int row = 0, column = 0;
  float worth = 0;
};

/// The pairing of rows with distinct columns that is worth the most in all: each row's column, or -1.
/// `pairings` are sorted by row. The cost depends on their number, not on rows times columns.
std::vector<int> best_assignment(std::span<const Pairing> pairings, int rows, int columns);

}  // namespace voxscope
