#pragma once

#include "core/base/view.hpp"

namespace voxscope {

/// The pixels that may be in a segment.
struct Area {
  Rect box;
  DeviceView<const u8>
      allowed{};  ///< 1 or 0 for each pixel of the frame. Without data: all those in the box.
};

}  // namespace voxscope
