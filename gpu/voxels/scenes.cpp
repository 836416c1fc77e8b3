#include "gpu/voxels/scenes.hpp"

namespace voxscope {
namespace {

std::optional<u32> colour_selection(const SegmentSettings& settings, u32 selected_segment) {
  const bool selects_all = settings.mode == SegmentMode::Regions ||
                           (settings.mode == SegmentMode::Classes && settings.classes.empty());
  if (selects_all && selected_segment == 0) return std::nullopt;
  return selected_segment;
}

}  // namespace

template <class Scene>
Scene& Scenes::switch_to() {
  if (auto* scene = std::get_if<Scene>(&scene_)) return *scene;
  discard();
  builder_.emplace(device_);
  return scene_.emplace<Scene>(device_);
}

SceneVoxels Scenes::build(const SceneInput& input, const Settings& settings, u32 selected_segment) {
  switch (settings.view) {
    case View::Colours:
      return switch_to<ColoursScene>().build(*builder_, input, settings.colours,
                                             colour_selection(settings.segments, selected_segment));
    case View::Trails: return switch_to<TrailsScene>().build(*builder_, input, settings.trails);
    case View::Volume: return switch_to<VolumeScene>().build(*builder_, input, settings.volume);
    default: return switch_to<ReliefScene>().build(*builder_, input, settings.relief);
  }
}

SceneVoxels Scenes::build(const Volume& volume, int reduction, const VolumeSettings& settings) {
  return switch_to<VolumeScene>().build(*builder_, volume, reduction, settings);
}

void Scenes::discard() {
  scene_.emplace<std::monostate>();
  builder_.reset();
}

bool Scenes::grow_if_overflowed() {
  auto* colours = std::get_if<ColoursScene>(&scene_);
  const bool selection_grew = colours != nullptr && colours->grow_if_overflowed();
  return (builder_ && builder_->grow_if_overflowed()) || selection_grew;
}

}  // namespace voxscope
