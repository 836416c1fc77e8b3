#pragma once

#include <string>
#include <vector>
#include "core/base/view.hpp"

namespace voxscope {

/// How far a calibration in the window has come.
struct BoardGuide {
  std::vector<Vec2f> corners;  ///< In the latest frame that was searched. Empty: the board was not found.
  int corners_across = 0;
  HostImage<u8> coverage;  ///< For each cell of the frame, 1 if a view has a corner in it.
  int views = 0;
  bool has_enough = false;
  std::string advice;
};

}  // namespace voxscope
