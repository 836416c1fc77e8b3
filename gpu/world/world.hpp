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
  explicit World(Device& device) : device_(device) {}

  /// Prepares depth, with its camera, for the next two. Pixels that have a label in `mask` are left out.
  SightImage read(PointColours image, DeviceView<const u32> mask = {}, float farthest_m = INFINITY);
  /// Nothing if tracking is lost. A frame whose work is done again is not tracked again.
  std::optional<CameraPose> track(const SightImage& depth, Stamp frame);
  void integrate(const SightImage& depth, const CameraPose& camera, std::size_t budget);

  Scan& scan() { return scan_; }
  const BrickSet& bricks() const { return bricks_; }
  Field field() { return {bricks_.map(), reinterpret_cast<FieldVoxel*>(bricks_.values().data)}; }

 private:
  Device& device_;
  Scan scan_;
  BrickSet bricks_{device_, true};
  CameraTracker tracker_{device_};
  Cached<std::optional<Pose>, Stamp> tracked_;
  Buffer<float> cleaned_{device_};
  Buffer<Sight> sights_{device_};
  Buffer<u32> listed_{device_};
  Buffer<FusionCounts> counts_{device_, Size3{1}};
};

}  // namespace voxscope
