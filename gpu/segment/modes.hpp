#pragma once

#include <span>

#include "core/frames/frame_set.hpp"
#include "core/settings/descriptors.hpp"

namespace voxscope {

/// In the order of SegmentMode.
std::span<const ModeInfo> all_modes();

inline const ModeInfo& info_of(SegmentMode mode) { return all_modes()[static_cast<std::size_t>(mode)]; }

/// What finds the segments of these frames: their own masks if they have any, else the settings' mode.
const ModeInfo& mode_of(const Settings& settings, const FrameSet& frames);

}  // namespace voxscope
