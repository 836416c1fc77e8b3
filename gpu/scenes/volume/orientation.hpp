#pragma once

#include "core/viewpoint.hpp"
#include "core/volume.hpp"

namespace voxscope {

/// `frame`, mirrored and turned so that its stored axes run as `space` says. A patient faces the viewer.
SceneFrame oriented(SceneFrame frame, const VolumeSpace& space);

}  // namespace voxscope
