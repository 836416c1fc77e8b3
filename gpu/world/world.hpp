#pragma once

#include <vector>

#include "gpu/frame/current_frame.hpp"
#include "gpu/voxels/brick_set.hpp"
#include "gpu/world/camera_tracker.hpp"

namespace voxscope {

/// All that a moving depth camera has seen, fused into one field, and the way that it took.
class World {
 public:
  /// Its voxel size and its poses are those of `frame`'s settings, and stay.
  World(Device& device, const CurrentFrame& frame);

  /// Tracks the frame and fuses it, unless it has been taken before. Waits for the device.
  void take(CurrentFrame& frame);
  /// While paused, frames are tracked and not fused.
  void set_paused(bool paused) { report_.is_paused = paused; }

  const WorldReport& report() const { return report_; }
  /// Changes with each frame that is taken.
  Stamp stamp() const { return stamp_; }
  float voxel_m() const { return voxel_m_; }
  bool follows(const std::shared_ptr<const std::vector<TimedPose>>& poses) const { return poses == poses_; }
  /// A pose for each frame. One that was not found repeats the one before, or else the first.
  const std::vector<TimedPose>& path() const { return path_; }

  const BrickSet& bricks() const { return bricks_; }
  Field field() { return {bricks_.map(), reinterpret_cast<FieldVoxel*>(bricks_.values().data)}; }

 private:
  std::optional<Pose> locate(const SightImage& sights, double time_s, bool has_colours);
  void fuse(const SightImage& sights, const Pose& pose, std::size_t budget);

  Device& device_;
  float voxel_m_;
  std::shared_ptr<const std::vector<TimedPose>> poses_;
  BrickSet bricks_{device_, true};
  CameraTracker tracker_{device_};
  Buffer<Sight> sights_{device_};
  Buffer<u32> listed_{device_}, listed_rows_{device_, Size3{1}};
  std::vector<TimedPose> path_;
  Cached<std::optional<Pose>, Stamp> located_;  ///< A frame whose bricks overflow is tracked only once.

  WorldReport report_;
  Stamp taken_ = 0;  ///< The latest frame's.
  Stamp stamp_ = 0;
};

}  // namespace voxscope
