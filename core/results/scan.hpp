#pragma once

#include <vector>

#include "core/camera/pose.hpp"
#include "core/results/report.hpp"

namespace voxscope {

/// What the host holds of a world.
struct Scan {
  Stamp id = new_stamp();
  double voxel_m = 0;
  Vec3<double> origin;  ///< Of the TSDF, in the frame of the poses. It lies by the first of them.
  bool has_colours = true;
  std::vector<TimedPose> path;
  WorldReport report;
  Stamp taken = 0;  ///< The latest frame's.
};

}  // namespace voxscope
