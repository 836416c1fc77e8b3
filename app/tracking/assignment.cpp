#include "app/tracking/assignment.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace voxscope {
namespace {

/// Shortest augmenting paths over a sparse graph. A pairing costs minus its worth, and leaving a row
/// single costs 0, which bounds each search to the neighbourhood that could gain from it.
class Solver {
 public:
  Solver(std::span<const Pairing> pairings, int rows, int columns)
      : pairings_(pairings), first_(rows + 1), column_of_(rows, -1), columns_(columns) {
    for (const Pairing& pairing : pairings) ++first_[pairing.row + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
  }

  void add_row(int start) {
    heap_.clear();
    settled_.clear();
    shortest_ = 0;
    single_row_ = start;
    free_pairing_ = nullptr;
    reach_from(start, 0, start);
    while (!heap_.empty() && heap_.front().first < shortest_) {
      const int index = heap_.front().second;
      std::ranges::pop_heap(heap_, std::greater{});
      heap_.pop_back();
      Column& column = columns_[index];
      if (column.settled_for == start) continue;
      column.settled_for = start;
      settled_.push_back(index);
      reach_from(column.held_by->row, column.distance + column.held_by->worth - column.price, start);
    }
    for (const int index : settled_) columns_[index].price += shortest_ - columns_[index].distance;
    augment();
  }

  std::vector<int> take_result() { return std::move(column_of_); }

 private:
  struct Column {
    double price = 0, distance = 0;
    const Pairing* held_by = nullptr;
    const Pairing* reached_by = nullptr;
    int reached_for = -1, settled_for = -1;  ///< The search that did so.
  };

  /// `base` is the length of the path that leaves `row` single.
  void reach_from(int row, double base, int search) {
    if (base < shortest_) {
      shortest_ = base;
      single_row_ = row;
      free_pairing_ = nullptr;
    }
    for (const Pairing& pairing : pairings_.subspan(first_[row], first_[row + 1] - first_[row])) {
      Column& column = columns_[pairing.column];
      const double distance = base - pairing.worth + column.price;
      if (distance >= shortest_ || column.settled_for == search) continue;
      if (column.held_by == nullptr) {
        shortest_ = distance;
        free_pairing_ = &pairing;
      } else if (column.reached_for != search || distance < column.distance) {
        column.reached_for = search;
        column.distance = distance;
        column.reached_by = &pairing;
        heap_.emplace_back(distance, pairing.column);
        std::ranges::push_heap(heap_, std::greater{});
      }
    }
  }

  void augment() {
    const auto release = [&](int row) -> const Pairing* {
      const int index = std::exchange(column_of_[row], -1);
      return index < 0 ? nullptr : columns_[index].reached_by;
    };
    const Pairing* pairing = free_pairing_ != nullptr ? free_pairing_ : release(single_row_);
    while (pairing != nullptr) {
      const Pairing* next = release(pairing->row);
      column_of_[pairing->row] = pairing->column;
      columns_[pairing->column].held_by = pairing;
      pairing = next;
    }
  }

  std::span<const Pairing> pairings_;
  std::vector<int> first_;  ///< Each row's first pairing.
  std::vector<int> column_of_;
  std::vector<Column> columns_;

  // The search in progress. Its best path ends in a free column or, without one, in a row left single.
  std::vector<std::pair<double, int>> heap_;
  std::vector<int> settled_;
  double shortest_ = 0;
  const Pairing* free_pairing_ = nullptr;
  int single_row_ = 0;
};

}  // namespace

std::vector<int> best_assignment(std::span<const Pairing> pairings, int rows, int columns) {
  Solver solver(pairings, rows, columns);
  for (int row = 0; row < rows; ++row) solver.add_row(row);
  return solver.take_result();
}

}  // namespace voxscope
