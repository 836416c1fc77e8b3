#pragma once

#include <span>

#include "core/settings/descriptors.hpp"

namespace voxscope {

/// In the order of SegmentMode.
std::span<const ModeInfo> all_modes();

inline const ModeInfo& info_of(SegmentMode mode) { return all_modes()[static_cast<std::size_t>(mode)]; }

}  // namespace voxscope
