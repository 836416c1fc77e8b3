#include "app/tracking/assignment.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/engine/random_settings.hpp"

namespace voxscope::test {
namespace {

constexpr int kSide = 7;
using Worths = std::array<std::array<int, kSide>, kSide>;

/// Tries every permutation. A pair worth 0 stands for a row left single.
int best_by_trial(const Worths& worths) {
  std::array<int, kSide> columns{0, 1, 2, 3, 4, 5, 6};
  int best = 0;
  do {
    int total = 0;
    for (int row = 0; row < kSide; ++row) total += worths[row][columns[row]];
    best = std::max(best, total);
  } while (std::ranges::next_permutation(columns).found);
  return best;
}

TEST(Assignment, IsWorthAsMuchAsTheBestOfAllPermutations) {
  Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const int rows = between(random, 0, kSide);
    const int columns = between(random, 0, kSide);
    const int density = between(random, 1, 10);
    Worths worths{};
    std::vector<Pairing> pairings;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        if (between(random, 1, 10) > density) continue;
        worths[row][column] = between(random, 1, trial % 2 == 0 ? 3 : 100);
        pairings.push_back({row, column, static_cast<float>(worths[row][column])});
      }
    }
    const std::vector<int> chosen = best_assignment(pairings, rows, columns);
    int total = 0;
    for (int row = 0; row < rows; ++row) {
      if (chosen[row] < 0) continue;
      ASSERT_GT(worths[row][chosen[row]], 0);
      ASSERT_EQ(std::ranges::count(chosen, chosen[row]), 1);
      total += worths[row][chosen[row]];
    }
    ASSERT_EQ(total, best_by_trial(worths)) << "trial " << trial;
  }
}

}  // namespace
}  // namespace voxscope::test
