#pragma once

#include "core/requests.hpp"
#include "gpu/render/drawing.hpp"

namespace voxscope {

/// What the files that the settings name hold.
struct Assets {
  OctCurves curves;
  Backdrop backdrop;
};

}  // namespace voxscope
