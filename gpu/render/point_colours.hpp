#pragma once

#include "gpu/depth/depth_map.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/render/colour_map.hpp"

namespace voxscope {

/// The colours of a frame's points: the picture's, or without one those of the depth view.
struct PointColours {
  DepthMap depth;
  Planes<const u8> planes;
  Range<float> scale;

  VOXSCOPE_HD Rgba operator()(int x, int y) const {
    if (!depth.has_colours) return to_rgba(depth_colour(depth.measured(x, y), scale));
    const Vec3<u8> colour = planes(x, y).as<u8>();
    return {colour.x, colour.y, colour.z, 255};
  }
};

}  // namespace voxscope
