#pragma once

#include <memory>
#include <vector>

#include "core/camera/pose.hpp"
#include "core/results/report.hpp"

namespace voxscope {

/// A low-resolution frame for relocalisation. Its lengths are in voxels.
struct Keyframe {
  Pose pose;
  i64 frame = 0;
  std::shared_ptr<const HostImage<Vec2f>> depth_and_luma;
};

/// A host's copy of some of a TSDF's bricks.
struct BrickBlock {
  static constexpr u32 kBricks = 64, kVoxelsPerBrick = 512;

  std::vector<Vec3i> places;
  std::vector<u64> voxels;
};

/// What the host holds of a world, from which any device can go on. Copies share the large parts.
struct Scan {
  Stamp id = new_stamp();
  double voxel_m = 0;
  Vec3<double> origin;  ///< Of the TSDF, in the frame of the poses. It lies by the first of them.
  Pinhole camera;       ///< The latest frame's, like the next three.
  Size2 size;
  bool has_colours = true, is_approximate = false;
  std::vector<TimedPose> path;
  std::size_t earlier_poses = 0;  ///< So many are of earlier sources, which had other clocks.
  std::vector<Keyframe> keyframes;
  /// As they were last backed up. All but the last are full.
  std::vector<std::shared_ptr<const BrickBlock>> blocks;
  WorldReport report;
  Stamp taken = 0;  ///< The latest frame's. 0: none since it was read from a file.

  /// The poses of the latest source, or all if that has none.
  std::vector<TimedPose> trajectory() const {
    return {path.begin() + static_cast<i64>(earlier_poses < path.size() ? earlier_poses : 0), path.end()};
  }
};

}  // namespace voxscope
