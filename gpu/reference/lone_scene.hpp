#pragma once

#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/volume/loaded_volume.hpp"

namespace voxscope {

/// A scene without a pipeline around it, for checks and benchmarks that read its octree.
class LoneScene {
 public:
  LoneScene(Device& device, const Settings& settings, const Input& input)
      : device_(device), frame_(device), scene_(kind_of(settings.view).make(device)) {
    frame_.configure(Configuration(settings));
    frame_.show(input);
    if (input.volume) volume_.emplace(device, *input.volume, 1);
  }

  /// Enqueues building it from the input again.
  const BuiltScene& rebuild() {
    frame_.invalidate();
    return scene_->build({.frame = frame_, .highlight = {}, .volume = volume_ ? &*volume_ : nullptr});
  }

  const BuiltScene& finished() {
    const auto build = [&]() -> const BuiltScene& {
      const BuiltScene& built = rebuild();
      device_.synchronise();
      meet(built.demands);
      return built;
    };
    return retrying(build, has_more_room);
  }

 private:
  Device& device_;
  CurrentFrame frame_;
  std::optional<LoadedVolume> volume_;
  std::unique_ptr<Scene> scene_;
};

}  // namespace voxscope
