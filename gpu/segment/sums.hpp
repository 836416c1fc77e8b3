#pragma once

#include "gpu/device/for_each.hpp"
#include "gpu/image/planes.hpp"

// A segment's running totals. They are integers, so no order of adding can change them, and all start
// from zero: a least value is kept as the greatest complement.

namespace voxscope {

namespace kernels {
inline const NamedKernel kMeasureClear{"measure.clear", "measure", kLine};
inline const NamedKernel kMeasure{"measure", "measure", {32, 4}, kWarpRows};
}  // namespace kernels

struct alignas(16) ColourSums {
  u64 area, red, green, blue;

  VOXSCOPE_HD void add(const ColourSums& part) {
    area += part.area, red += part.red, green += part.green, blue += part.blue;
  }
  VOXSCOPE_HD void add_atomically(const ColourSums& part) {
    atomic_add(&area, part.area);
    atomic_add(&red, part.red);
    atomic_add(&green, part.green);
    atomic_add(&blue, part.blue);
  }
};

struct ShapeSums {
  u64 x, y, xx, xy, yy;
  u32 not_first;  ///< Complement of the first pixel's raster index.
  u32 not_left;
  u32 right, bottom;

  VOXSCOPE_HD void add(const ShapeSums& part) {
    x += part.x, y += part.y, xx += part.xx, xy += part.xy, yy += part.yy;
    not_first = greater(not_first, part.not_first);
    not_left = greater(not_left, part.not_left);
    right = greater(right, part.right);
    bottom = greater(bottom, part.bottom);
  }
  VOXSCOPE_HD void add_atomically(const ShapeSums& part) {
    atomic_add(&x, part.x);
    atomic_add(&y, part.y);
    atomic_add(&xx, part.xx);
    atomic_add(&xy, part.xy);
    atomic_add(&yy, part.yy);
    atomic_max(&not_first, part.not_first);
    atomic_max(&not_left, part.not_left);
    atomic_max(&right, part.right);
    atomic_max(&bottom, part.bottom);
  }

  VOXSCOPE_HD Rect box(int frame_width) const {
    const auto left = static_cast<int>(~not_left);
    const auto top = static_cast<int>(~not_first / frame_width);
    return {left, top, static_cast<int>(right) + 1 - left, static_cast<int>(bottom) + 1 - top};
  }
};

/// Row i belongs to label i + 1.
struct SumTables {
  ColourSums* colour;
  ShapeSums* shape;  ///< Null where only size and colour matter.
  RowCount count;
};

struct ClearSums {
  SumTables tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    tables.colour[row] = {};
    if (tables.shape != nullptr) tables.shape[row] = {};
  }
};

template <class T>
struct SumJob {
  DeviceView<const u32> labels;
  Planes<const T> planes;
  SumTables tables;
};

/// Enqueues adding every segment that the tables have room for to its row.
template <class T>
void sum_segments(Device& device, const SumJob<T>& job);

template <class T>
void sum_segments_on_gpu(Device& device, const SumJob<T>& job);

}  // namespace voxscope
