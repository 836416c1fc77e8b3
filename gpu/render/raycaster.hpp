#pragma once

#include <optional>

#include "core/report.hpp"
#include "core/requests.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/render/ray_pixels.hpp"

namespace voxscope {

/// Draws scenes, and refines the picture while nothing changes.
class Raycaster {
 public:
  explicit Raycaster(Device& device) : device_(device), sums_(device) {}

  /// The scene has changed, so the next picture starts afresh.
  void restart() { shot_.reset(); }
  /// Enqueues one pass, and fills in the report's camera and progress.
  void draw(const SceneVoxels& scene, const Settings& settings, const Highlight& highlight,
            DeviceView<Rgba> target, SceneReport& report);

 private:
  struct Shot {
    RayCamera camera;
    Size2 size;
    LightSettings light;
    Highlight highlight;
    bool operator==(const Shot&) const = default;
  };

  Device& device_;
  Buffer<RaySum> sums_;
  std::optional<Shot> shot_;
  int passes_ = 0;
};

Marks marks_of(const Highlight& highlight);

/// Enqueues finding the first voxel behind each pixel, with no shading.
void find_first_hits(Device& device, const Octree& tree, const RayCamera& camera, DeviceView<FirstHit> hits);

}  // namespace voxscope
