#pragma once

#include <random>

#include "core/settings/setting_table.hpp"

namespace voxscope::test {

using Random = std::mt19937;

inline int between(Random& random, int low, int high) {
  return std::uniform_int_distribution(low, high)(random);
}

/// Gives one setting a valid value, often at an end of its range. Files are left alone.
void randomise(const Setting& setting, Settings& settings, Random& random);

}  // namespace voxscope::test
