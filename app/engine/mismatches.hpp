#pragma once

#include <vector>

#include "core/base/error.hpp"
#include "core/camera/depth_input.hpp"
#include "core/results/requests.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// Warnings of settings that are valid in themselves, but make nothing or nonsense of this frame.
std::vector<Problem> mismatches(const Settings& settings, const OctCurves& curves, const FrameView& frame);

/// Warnings that a frame set gives no distances, or wrong ones.
std::vector<Problem> depth_mismatches(const Settings& settings, const Calibration* calibration,
                                      const FrameSet& frames);

/// Throws an Error for a zone or a line that lies outside the frame.
void check_places(const MeasureSettings& settings, Size2 frame);

}  // namespace voxscope
