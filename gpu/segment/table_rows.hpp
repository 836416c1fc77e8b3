#pragma once

#include "core/results/segment.hpp"
#include "core/settings/launch_shape.hpp"
#include "gpu/depth/margins.hpp"
#include "gpu/segment/details.hpp"
#include "gpu/segment/mask_pixels.hpp"
#include "gpu/segment/sums.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kDescribe{"describe", "measure", {128}};
inline const NamedKernel kPublish{"publish", "measure", kLine};
}  // namespace kernels

/// Marks the segments that touch the edge of the box, the arena or the picture, by setting their area to 0.
struct MarkBorder {
  DeviceView<const u32> labels;
  Rect box;
  Place arena;
  Margins margins;
  SumTables tables;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if (labels(x, y) - 1 >= tables.count.capacity) return;
    const auto is_inside = [&](int column, int row) {
      return box.contains(column, row) && (arena.empty() || arena.contains(column, row)) &&
             !margins.contain(column, row);
    };
    if (is_inside(x - 1, y) && is_inside(x + 1, y) && is_inside(x, y - 1) && is_inside(x, y + 1)) return;
    atomic_write(&tables.colour[labels(x, y) - 1].area, u64{0});
  }
};

struct PassesFilters {
  SumTables tables;
  Range<u64> areas;
  u32 most;                     ///< So many of the largest pass. 0: all.
  Range<float> aspects, fills;  ///< Where the tables have shapes.
  int frame_width;

  VOXSCOPE_HD bool has_shape(u32 row) const {
    if (tables.shape == nullptr) return true;
    const Size2 box = tables.shape[row].box(frame_width).size();
    return aspects.contains(static_cast<float>(box.width) / static_cast<float>(box.height)) &&
           fills.contains(static_cast<float>(tables.colour[row].area) / static_cast<float>(box.area()));
  }

  VOXSCOPE_HD bool operator()(u32 row) const {
    const u64 own = tables.colour[row].area;
    if (!areas.contains(own) || !has_shape(row)) return false;
    u32 ahead = 0;
    for (u32 other = 0; other < tables.count.rows() && ahead < most; ++other) {
      const u64 area = tables.colour[other].area;
      ahead += area <= areas.high && (area > own || (area == own && other < row)) && has_shape(other) ? 1 : 0;
    }
    return most == 0 || ahead < most;
  }
};

/// Turns a row of sums into a Segment, and clears it.
struct Describe {
  SumTables tables;
  DeviceView<const u8> class_mask;  ///< Without data unless segments have classes.
  WhiteLevel white;
  int frame_width;
  Segment* segments;
  Rgba* colours;

  VOXSCOPE_HD void operator()(u32 row) const {
    const ColourSums colour = tables.colour[row];
    const ShapeSums shape = tables.shape[row];
    ClearSums{tables}(row);
    const auto shown = [&](u64 sum) {
      return white.shown(static_cast<u32>((sum + colour.area / 2) / colour.area));
    };
    const u32 first = ~shape.not_first;
    const int class_index =
        class_mask.data != nullptr ? lowest_bit(class_mask(first % frame_width, first / frame_width)) : -1;
    colours[row] = {shown(colour.red), shown(colour.green), shown(colour.blue), 255};
    segments[row] = {shape.x,
                     shape.y,
                     shape.xx,
                     shape.xy,
                     shape.yy,
                     colour.red,
                     colour.green,
                     colour.blue,
                     shape.box(frame_width),
                     static_cast<u32>(colour.area),
                     class_index,
                     colours[row]};
  }
};

/// The frame's figures that only the device knows.
struct FrameFacts {
  Range<int> range;
  u32 white_level;
  bool splits_noise, clips_floats;
};

struct Publish {
  PublishRows rows;
  ThresholdRange threshold;
  WhiteLevel white;
  const u32* clipped;  ///< May be null.
  FrameFacts* host_facts;

  VOXSCOPE_HD void operator()(int thread) const {
    if (thread == 0)
      *host_facts = {threshold.value(), white.value(), threshold.splits_noise(),
                     clipped != nullptr && *clipped != 0};
    rows(thread);
  }
};

}  // namespace voxscope
