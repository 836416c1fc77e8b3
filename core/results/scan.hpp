#pragma once

#include <vector>

#include "core/camera/pose.hpp"
#include "core/results/report.hpp"

namespace voxscope {

/// What the host holds of a world.
struct Scan {
  Stamp id = new_stamp();
  float voxel_m = 0;
  bool has_colours = true;
  std::vector<TimedPose> path;
  WorldReport report;
  Stamp taken = 0;  ///< The latest frame's.
};

}  // namespace voxscope
