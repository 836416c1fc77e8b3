#include "gpu/scenes/scenes.hpp"

#include <iterator>

#include "gpu/scenes/scene.hpp"

namespace voxscope {

// Each is defined in the folder of its name.
SceneKind relief_scene();
SceneKind colours_scene();
SceneKind trails_scene();
SceneKind volume_scene();
SceneKind figures_scene();
SceneKind points_scene();
SceneKind world_scene();

namespace {

const std::vector<SceneKind>& scene_kinds() {
  static const std::vector kKinds{relief_scene(),  colours_scene(), trails_scene(), volume_scene(),
                                  figures_scene(), points_scene(),  world_scene()};
  return kKinds;
}

}  // namespace

const SceneKind& kind_of(View view) { return scene_kinds().at(static_cast<std::size_t>(view)); }

const SceneInfo& info_of(View view) {
  static const SceneInfo kFlat;
  return is_3d(view) ? kind_of(view).info : kFlat;
}

std::span<const SceneInfo> all_scenes() {
  static const std::vector<SceneInfo> kInfos = [] {
    std::vector<SceneInfo> infos;
    std::ranges::transform(scene_kinds(), std::back_inserter(infos), &SceneKind::info);
    return infos;
  }();
  return kInfos;
}

}  // namespace voxscope
