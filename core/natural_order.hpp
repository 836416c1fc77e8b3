#pragma once

#include <string_view>

namespace voxscope {

/// The order of a file manager: runs of digits compare as numbers, and case only breaks ties.
bool naturally_before(std::string_view a, std::string_view b);

}  // namespace voxscope
