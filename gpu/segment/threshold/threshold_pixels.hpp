#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/segment/mask_pixels.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kThreshold{"threshold", "mask", kTile};
}  // namespace kernels

template <class T>
struct ThresholdSpan {
  static constexpr int kSpan = 16;
  Planes<const T> planes;
  ThresholdRange threshold;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kSpan;
    auto values = Pack<T, kSpan>::load(planes.channel[0].row(y) + x);
    if (!planes.grey()) {
      const auto green = Pack<T, kSpan>::load(planes.channel[1].row(y) + x);
      const auto blue = Pack<T, kSpan>::load(planes.channel[2].row(y) + x);
      VOXSCOPE_LANES
      for (int i = 0; i < kSpan; ++i)
        values.at[i] = static_cast<T>(luma(values.at[i], green.at[i], blue.at[i]));
    }
    // In the samples' own type, which lets a CPU compare a whole span at once.
    const Range<int> range = threshold.tested();
    const int most = static_cast<T>(~0U);
    const u8 key = range.low <= lesser(range.high, most) && range.high >= 0 ? 1 : 0;
    const auto low = static_cast<T>(greater(range.low, 0));
    const auto width = static_cast<T>(lesser(range.high, most) - low);
    Pack<u8, kSpan> keys;
    VOXSCOPE_LANES
    for (int i = 0; i < kSpan; ++i) keys.at[i] = static_cast<T>(values.at[i] - low) <= width ? key : 0;
    keys.store(mask.row(y) + x);
  }
};

/// Adds up how far values differ from those a few rows below, in every fourth column.
template <class T>
struct SumSteps {
  static constexpr int kStride = 4;
  Planes<const T> planes;
  Rect area;
  int rows_apart;
  Roughness* total;

  VOXSCOPE_HD void operator()(int column, int band) const {
    const int x = area.left + column * kStride;
    const int top = area.top + band * kReductionRows;
    Roughness own{};
    for (int y = top; y < lesser(top + kReductionRows, area.bottom() - rows_apart); ++y, ++own.pairs)
      own.steps += distance(planes.luma_at(x, y), planes.luma_at(x, y + rows_apart));
    atomic_add(&total->steps, own.steps);
    atomic_add(&total->pairs, own.pairs);
  }
};

}  // namespace voxscope
