#pragma once

#include <vector>

#include "core/base/error.hpp"
#include "core/frames/frame.hpp"
#include "core/results/requests.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// Warnings of settings that are valid in themselves, but make nothing or nonsense of this frame.
std::vector<Problem> mismatches(const Settings& settings, const OctCurves& curves, const FrameView& frame);

/// The range that holds a float frame's finite values. Nothing if they are all alike.
std::optional<Range<float>> float_range_of(const FrameView& frame);

/// Throws an Error for a zone or a line that lies outside the frame.
void check_places(const MeasureSettings& settings, Size2 frame);

}  // namespace voxscope
