#pragma once

#include <vector>

#include "core/base/error.hpp"
#include "core/camera/depth_input.hpp"
#include "core/results/report.hpp"

namespace voxscope {

/// Warnings that a frame set gives no distances, or wrong ones.
std::vector<Problem> depth_mismatches(const Settings& settings, const Calibration* calibration,
                                      const FrameSet& frames);

/// Warnings of what has befallen a scan between two reports.
std::vector<Problem> world_news(const WorldReport& before, const WorldReport& now, const Settings& settings);

}  // namespace voxscope
