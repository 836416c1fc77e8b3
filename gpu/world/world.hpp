#pragma once

#include "core/base/cached.hpp"
#include "core/results/scan.hpp"
#include "gpu/voxels/brick_set.hpp"
#include "gpu/world/camera_tracker.hpp"
#include "gpu/world/fusion.hpp"

namespace voxscope {

/// A TSDF of all that a depth camera has seen, and the odometry against it. Each call waits for the device.
class World {
 public:
  /// Goes on from `scan`.
  explicit World(Device& device, Scan scan = {});

  /// Prepares depth, with its camera, for the next two. Pixels that have a label in `mask` are left out.
  SightImage read(PointColours image, DeviceView<const u32> mask = {}, float farthest_m = INFINITY);
  /// Nothing if tracking is lost. A frame whose work is done again is not tracked again.
  std::optional<CameraPose> track(const SightImage& depth, Stamp frame);
  void integrate(const SightImage& depth, const CameraPose& camera, std::size_t budget);
  /// Takes a pose that is known in place of tracking, so that the scan can be relocalised in later.
  void accept(const SightImage& depth, const CameraPose& camera);
  /// Copies new bricks to the scan's blocks, and of those that have changed all or a frame's share.
  void back_up(bool all);

  /// No other world has it, even one that goes on from the same scan.
  Stamp stamp() const { return stamp_; }
  Scan& scan() { return scan_; }
  const BrickSet& bricks() const { return bricks_; }
  Field field() { return {bricks_.map(), reinterpret_cast<FieldVoxel*>(bricks_.values().data)}; }

 private:
  void back_up_block(u32 index);

  Device& device_;
  Stamp stamp_ = new_stamp();
  Scan scan_;
  BrickSet bricks_{device_, true};
  CameraTracker tracker_;
  Cached<std::optional<Pose>, Stamp> tracked_;
  Buffer<float> cleaned_{device_};
  Buffer<Sight> sights_{device_};
  Buffer<u32> listed_{device_};
  Buffer<FusionCounts> counts_{device_, Size3{1}};

  /// For each block, the frame that last changed it, and the one that its copy is of.
  Buffer<u32> versions_{device_, Size3{BrickMap::kNone / BrickBlock::kBricks + 1}};
  std::vector<u32> copied_versions_;
  u32 version_ = 0, copied_version_ = 0, next_block_ = 0;
};

}  // namespace voxscope
