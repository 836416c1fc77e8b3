#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxscope {

/// The order of a file manager: numbers compare by value, decimals included, a name comes before its longer
/// forms, and case only breaks ties.
bool naturally_before(std::string_view a, std::string_view b);

/// Sorts by that order. Where the names show that a point only parts two counters, as "1.1" beside "1.10"
/// does, no number has decimals.
void sort_naturally(std::vector<std::string>& names);

}  // namespace voxscope
