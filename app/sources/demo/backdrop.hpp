#pragma once

#include <vector>

#include "core/base/geometry.hpp"

namespace voxscope {

/// Pixels to one unit of the demo's stage, which is 16 by 9 units and fits in the frame.
float stage_unit(Size2 size);

/// The still part of the demo as packed BGR: a floor of bevelled tiles under a warm and a cool lamp, with
/// the program's name raised on it. Values stay clear of 0 and 255, so noise can be added unchecked.
std::vector<u8> paint_backdrop(Size2 size);

}  // namespace voxscope
