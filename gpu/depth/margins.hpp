#pragma once

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// The pixels of a corrected picture that the camera did not see. They repeat the nearest that it did, so
/// that filters find no edge there, and they have no segment and no distance.
struct Margins {
  DeviceView<const Vec2i> remap;  ///< Without data if the picture is not corrected.
  bool mirror = false;

  VOXSCOPE_HD bool contain(int x, int y) const {
    return remap.data != nullptr && is_margin(remap(mirror ? remap.extent.x - 1 - x : x, y));
  }
  Margins unmirrored() const { return {remap}; }
};

}  // namespace voxscope
