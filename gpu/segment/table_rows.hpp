#pragma once

#include "core/launch_shape.hpp"
#include "core/segment.hpp"
#include "gpu/segment/details.hpp"
#include "gpu/segment/mask_pixels.hpp"
#include "gpu/segment/sums.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kDescribe{"describe", "measure", {128}};
inline const NamedKernel kPublish{"publish", "measure", kLine};
}  // namespace kernels

/// The area and border filters.
struct PassesFilters {
  SumTables tables;
  Range<u64> areas;
  bool drop_border;
  Rect border;
  int frame_width;

  VOXSCOPE_HD bool operator()(u32 row) const {
    if (!areas.contains(tables.colour[row].area)) return false;
    if (!drop_border) return true;
    const Rect box = tables.shape[row].box(frame_width);
    return box.left > border.left && box.top > border.top && box.right() < border.right() &&
           box.bottom() < border.bottom();
  }
};

/// Turns a row of sums into a Segment.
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
};

struct Publish {
  PublishRows rows;
  ThresholdRange threshold;
  WhiteLevel white;
  FrameFacts* host_facts;

  VOXSCOPE_HD void operator()(int thread) const {
    if (thread == 0) *host_facts = {threshold.value(), white.value()};
    rows(thread);
  }
};

}  // namespace voxscope
