#pragma once

#include "gpu/depth/depth_map.hpp"
#include "gpu/depth/stereo.hpp"
#include "gpu/device/bounds.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kDepth{"depth", "depth", kTile};
inline const NamedKernel kDepthSurvey{"depth.survey", "depth", kTile};
}  // namespace kernels

template <class T>
struct ReadSensor {
  DeviceView<const T> stored;
  float units_per_metre;
  Range<float> range;
  bool mirror;
  DeviceView<float> metres;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const T value = stored(mirror ? metres.extent.x - 1 - x : x, y);
    const float depth = static_cast<float>(value) / units_per_metre;
    // Some sensors mark what they could not read with the highest value.
    const bool is_saturated = std::is_integral_v<T> && value == 0xFFFF;
    metres(x, y) = range.contains(depth) && !is_saturated ? depth : 0;
  }
};

struct Triangulate {
  Disparities found;
  float focal_by_baseline, offset;
  Range<float> range;
  bool mirror;
  DeviceView<float> metres, measured, disparities;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const int column = mirror ? metres.extent.x - 1 - x : x;
    const u16 value = found.values(column, y);
    const float disparity = value == kNoDisparity
                                ? INFINITY
                                : static_cast<float>(value + found.least * kDisparityOne) / kDisparityOne;
    const float depth = focal_by_baseline / (disparity + offset);
    disparities(x, y) = disparity;
    metres(x, y) = range.contains(depth) ? depth : 0;
    measured(x, y) = (found.matched(column / 8, y) >> (column % 8) & 1) != 0 ? metres(x, y) : 0;
  }
};

/// Finds the box around all measured points, and keeps a few of them.
struct SurveyPoints {
  DepthMap depth;
  int step;  ///< Pixels from one kept point to the next.
  DeviceView<Vec3f> samples;
  Bounds* bounds;

  VOXSCOPE_HD void operator()(int x, int band) const {
    Range<Vec3f> box{thrice(INFINITY), thrice(-INFINITY)};
    for (int y = band * kReductionRows; y < lesser((band + 1) * kReductionRows, depth.measured.extent.y);
         ++y) {
      const Vec3f point = depth.point(x, y, depth.measured(x, y));
      if (x % step == 0 && y % step == 0) samples(x / step, y / step) = point;
      if (point.z > 0) box = {least_of(box.low, point), greatest_of(box.high, point)};
    }
    if (box.high.z > 0) bounds->add(box.low, box.high);
  }
};

}  // namespace voxscope
