#pragma once

#include "core/frames/frame_set.hpp"

namespace voxscope {

/// The image itself if the host can read it as it is. Else a copy, fetched from the GPU and converted from
/// YUV.
Image on_host(const Image& image);

}  // namespace voxscope
