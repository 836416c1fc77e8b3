#pragma once

#include "core/settings.hpp"
#include "gpu/segment/components.hpp"
#include "gpu/segment/table_rows.hpp"

namespace voxscope {

/// The labels and the segments' colours, as scenes and pictures read them.
struct SegmentMap {
  DeviceView<const u32> labels;
  const Rgba* colours = nullptr;
  u32 capacity = 0;

  /// Black for background, and for a label that overflowed the table.
  VOXSCOPE_HD Rgba colour_of(u32 label) const {
    return label - 1 < capacity ? colours[label - 1] : Rgba{0, 0, 0, 255};
  }
};

/// Measures and filters segments, and brings their table to the host.
class SegmentTable {
 public:
  explicit SegmentTable(Device& device);

  /// Drops the segments that the area and border filters refuse, rewriting the labels.
  Labeling filter(Labeling labeling, Planes<const u8> planes, const SegmentSettings& settings, Rect area);
  template <class T>
  SegmentMap measure(Labeling labeling, Planes<const T> planes, WhiteLevel white,
                     DeviceView<const u8> class_mask = {});
  void publish(ThresholdRange threshold, WhiteLevel white);

  // Once the device has been synchronised:
  /// Makes room for this many segments to filter or measure. Returns whether there was too little.
  bool make_room(u32 segments);
  u32 filtered_count() const { return ranker_.total(); }
  std::span<const Segment> published(u32 count) const { return host_segments_.values().first(count); }
  const FrameFacts& facts() const { return facts_.value(); }

 private:
  SumTables tables_for(Labeling labeling);

  Device& device_;
  u32 capacity_ = 1U << 13;
  RowCount measured_{};
  Buffer<ColourSums> colour_sums_;
  Buffer<ShapeSums> shape_sums_;
  Buffer<Segment> segments_;
  Buffer<Rgba> colours_;
  Ranker ranker_;
  Readback<Segment> host_segments_;
  Readback<FrameFacts> facts_;
};

}  // namespace voxscope
