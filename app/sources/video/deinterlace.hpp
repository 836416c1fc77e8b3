#pragma once

#include "app/sources/video/libav.hpp"

namespace voxscope {

bool is_interlaced(const AVFrame& frame);

/// A copy that shows the instant of the first field. Each pixel of the other field is held between those
/// above and below it, which removes the combs of motion and leaves most still detail as it is.
Libav<AVFrame> deinterlaced(const AVFrame& frame);

}  // namespace voxscope
