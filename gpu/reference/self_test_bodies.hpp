#pragma once

#include "gpu/device/texture.hpp"

namespace voxscope {

struct FillWithCoordinateSum {
  DeviceView<u32> cells;

  VOXSCOPE_HD void operator()(int x, int y, int z) const { cells(x, y, z) = x + y + z; }
};

/// Reads halfway between each texel and the next.
struct SampleBetweenTexels {
  Sampler<u8> texture;
  DeviceView<float> samples;

  VOXSCOPE_HD void operator()(int x, int y) const { samples(x, y) = texture(x + 1.0F, y + 0.5F); }
};

}  // namespace voxscope
