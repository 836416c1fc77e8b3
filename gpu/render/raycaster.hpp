#pragma once

#include "gpu/render/built_scene.hpp"
#include "gpu/render/canvas.hpp"

namespace voxscope {

/// One 3D view. It draws a scene, and refines the picture while nothing changes.
class Raycaster {
 public:
  explicit Raycaster(Device& device)
      : device_(device), sums_(device), backdrop_texture_(device), canvas_(device) {}

  /// Enqueues the target's samples per pixel if anything has changed, else with `refine` a further one. Fills
  /// in the report's camera and progress.
  Drawing draw(const BuiltScene& scene, const Orbit& orbit, const LightSettings& light,
               const Backdrop& backdrop, const Highlight& highlight, const DrawTarget& target, bool refine,
               SceneReport& report);
  /// Of the latest picture.
  const std::optional<RayCamera>& camera() const { return camera_; }
  Canvas& canvas() { return canvas_; }

 private:
  /// How far the picture of one subject has come.
  struct Progress {
    Stamp subject = 0;
    Size2 size;
    int passes = 0;
    Stamp picture = 0;
    int summed = 0;  ///< The passes that `sums_` holds: all, or none.
    bool is_refined = false;
  };

  Device& device_;
  Buffer<Layer> sums_;
  Texture<Rgba> backdrop_texture_;
  Cached<Sampler<Rgba>, Backdrop> backdrop_;
  Canvas canvas_;
  Version<Stamp, Backdrop, Orbit, LightSettings, Highlight, Size2> subject_;
  Progress progress_;
  std::optional<RayCamera> camera_;
};

/// Enqueues finding the first voxel behind each pixel, with no shading.
void find_first_hits(Device& device, const Octree& tree, const RayCamera& camera, DeviceView<FirstHit> hits);

}  // namespace voxscope
