#pragma once

#include <vector>

#include "core/error.hpp"
#include "core/frame.hpp"
#include "core/requests.hpp"
#include "core/settings.hpp"

namespace voxscope {

/// Warnings of settings that are valid in themselves, but make nothing or nonsense of this frame.
std::vector<Problem> mismatches(const Settings& settings, const OctCurves& curves, const FrameView& frame);

/// The range that holds a float frame's finite values. Nothing if they are all alike.
std::optional<Range<float>> float_range_of(const FrameView& frame);

}  // namespace voxscope
