#pragma once

#include <span>

#include "core/settings/descriptors.hpp"

namespace voxscope {

/// In the order of View.
std::span<const SceneInfo> all_scenes();

/// A 2D view has an empty one.
const SceneInfo& info_of(View view);

}  // namespace voxscope
