#pragma once

#include "core/frames/frame_set.hpp"

#include <vector>

namespace voxscope {

/// Of up to 255 plain frames of one size and format, sample by sample. NaN counts as 0.
Image median_of(const std::vector<Image>& images);

}  // namespace voxscope
