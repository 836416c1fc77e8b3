#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace voxscope {

/// The numbers that rise from name to name. Each list has one for every file, or is empty.
struct NameSeries {
  std::vector<double> counts;   ///< Those with the least step, as they are written.
  std::vector<double> times_s;  ///< A date, or a number that is no mere counter, in whatever unit it was.
  bool is_unix_time = false;
};

NameSeries series_in(std::span<const std::filesystem::path> files);

/// Each name without the words and numbers that all of them have.
std::vector<std::string> distinct_parts(std::span<const std::filesystem::path> files);

}  // namespace voxscope
