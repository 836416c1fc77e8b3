#pragma once

#include <optional>

#include "gpu/pipeline/pipeline.hpp"
#include "gpu/render/flat_view.hpp"
#include "gpu/render/raycaster.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/volume/loaded_volume.hpp"
#include "gpu/scenes/volume/slice_view.hpp"
#include "gpu/world/scanning.hpp"

namespace voxscope {

struct Pipeline::Pending {
  u64 fence = 0;
  std::optional<Stamped<Segmentation>> segments;
  std::vector<Demand> scene_demands;
  Results results;  ///< As far as the host knows them beforehand.
};

struct Pipeline::Stages {
  /// How the pipeline makes do while memory is short, and what it was short of.
  struct Shortage {
    int reduction = 1;
    std::size_t memory = 0;
    Stamp subject = 0;
  };

  Pending enqueue(const Work& work);
  /// The scene in view, or null with a 2D view.
  Scene* scene();
  int reduction() const { return shortage ? shortage->reduction : 1; }
  /// Uploads the volume, if there is one and it is not on the device.
  SceneInput scene_input();
  /// Gives the world the current frame, if there is a scan or the view starts one.
  void scan();
  Stamp subject();

  Device& device;
  CurrentFrame frame{device};
  bool is_scanning = false;  ///< Whatever the view.
  std::unique_ptr<World> world{};
  std::optional<Scan> resumed{};  ///< What the next work makes the world from.
  std::optional<LoadedVolume> volume{};
  Alternatives<View, Scene> scenes{};
  Raycaster scene_view{device};
  FlatView flat_view{device}, full_view{device};
  SliceView slice_view{};
  Buffer<FirstHit> picked{device};
  Stamp latest_frame = 0;  ///< That work was enqueued on.
  Highlight highlight{};   ///< Of the latest scene.
  Cached<std::shared_ptr<const Analysis>, Stamp> analysis{};
  std::optional<Shortage> shortage{};
  Version<Size2, const Volume*, View, int> subjects{};
};

}  // namespace voxscope
