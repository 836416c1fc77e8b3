#pragma once

#include <vector>

#include "gpu/core/error.hpp"
#include "gpu/core/frame.hpp"
#include "gpu/core/requests.hpp"
#include "gpu/core/settings.hpp"

namespace voxscope {

/// Warnings of settings that are valid in themselves, but make nothing or nonsense of this frame.
std::vector<Problem> mismatches(const Settings& settings, const OctCurves& curves, const FrameView& frame);

}  // namespace voxscope
