#pragma once

#include <optional>
#include <vector>

#include "core/results/report.hpp"
#include "core/results/requests.hpp"
#include "gpu/device/capacity.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/render/ray_pixels.hpp"

namespace voxscope {

/// A scene as enqueued work leaves it. It lasts until its scene is next built or dropped.
class BuiltScene {
 public:
  virtual ~BuiltScene() = default;

  Stamp stamp = 0;  ///< Changes with anything that a picture of it would show.
  Octree tree;
  SceneReport report;           ///< As far as the scene knows it.
  std::vector<Demand> demands;  ///< The first is for the leaves of `tree`.

  /// Enqueues one ray per pixel.
  virtual void raycast(const Pass& pass) const = 0;
  /// Enqueues giving voxels their colours.
  virtual void paint(DeviceView<VoxelModel::Voxel> voxels) const = 0;
  /// Enqueues finding the voxel that a position in a picture shows.
  virtual void find_hit(Device& device, const RayCamera& camera, Vec2f position,
                        DeviceView<FirstHit> hit) const {
    for_each(device, kernels::kInspect, {1}, FindFirstHit{tree, camera, position, hit});
  }
  /// Adds what the scene knows of the picked voxel.
  virtual void describe(ScenePick& pick) const = 0;
  /// Its own values, if it has any. Waits for them.
  virtual std::optional<Volume> values() const { return std::nullopt; }
  /// Its points or its surface, if it is in metres. Waits for them.
  virtual std::optional<Mesh> mesh() const { return std::nullopt; }
};

}  // namespace voxscope
