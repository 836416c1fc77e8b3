#pragma once

#include "gpu/scenes/scene.hpp"

namespace voxscope {

/// A scene without a pipeline around it, for checks and benchmarks that read its octree.
class LoneScene {
 public:
  LoneScene(Device& device, const Settings& settings, const Input& input)
      : device_(device), frame_(device), scene_(kind_of(settings.view).make(device)) {
    frame_.configure(settings, {});
    frame_.show(input);
  }

  /// Enqueues building it from the input again.
  const BuiltScene& rebuild() {
    frame_.invalidate();
    return scene_->build({frame_});
  }

  const BuiltScene& finished() {
    while (true) {
      const BuiltScene& built = rebuild();
      device_.synchronise();
      if (were_met(built.demands)) return built;
    }
  }

 private:
  Device& device_;
  CurrentFrame frame_;
  std::unique_ptr<Scene> scene_;
};

}  // namespace voxscope
