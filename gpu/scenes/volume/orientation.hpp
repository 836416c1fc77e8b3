#pragma once

#include "core/frames/volume.hpp"
#include "core/settings/viewpoint.hpp"

namespace voxscope {

/// How a volume stands in its scene, where it has `size` voxels.
SceneFrame frame_of(const Volume& volume, Size3 size);

}  // namespace voxscope
