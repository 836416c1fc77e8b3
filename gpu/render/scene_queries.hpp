#pragma once

#include <optional>

#include "core/results/requests.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/render/built_scene.hpp"

// Questions about a built scene. Each waits for its answer.

namespace voxscope {

std::optional<ScenePick> pick_in(Device& device, const BuiltScene& scene, const RayCamera& camera,
                                 Vec2f position, Buffer<FirstHit>& scratch);
/// The work that built the scene must have ended.
VoxelModel model_of(Device& device, const BuiltScene& scene);
/// 0 for empty, else 1 to 255 by brightness.
Volume brightness_of(const VoxelModel& model);

}  // namespace voxscope
