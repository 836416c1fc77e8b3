#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kClasses{"classes", "mask", kTile};
}  // namespace kernels

struct ClassifyPixel {
  Planes<const u8> planes;
  const ColourTables* tables;
  std::array<ColourBox, kMaxClasses> boxes;
  int classes;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i rgb = planes(x, y);
    Vec3i colour = rgb;
    ColourSpace space = ColourSpace::Rgb;
    u8 key = 0;
    for (int i = 0; i < classes && key == 0; ++i) {
      if (boxes[i].space != space) colour = tables->convert(boxes[i].space, rgb);
      space = boxes[i].space;
      if (boxes[i].contains(colour)) key = 1U << i;
    }
    mask(x, y) = key;
  }
};

}  // namespace voxscope
