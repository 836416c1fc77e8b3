#pragma once

#include "core/settings/settings.hpp"
#include "gpu/segment/components.hpp"
#include "gpu/segment/table_rows.hpp"
#include "gpu/segment/threshold/filtered_values.hpp"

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

/// A frame's segments as enqueued work leaves them.
struct Segmentation {
  SegmentMap map;
  std::vector<Demand> demands;  ///< The last is of the final table.
  std::shared_ptr<const Readback<Segment>> rows;
  std::shared_ptr<const Readback<FrameFacts>> facts;
  std::shared_ptr<const Readback<DepthSums>> depths;           ///< Null without depth.
  std::shared_ptr<const Readback<OutlineSums>> outlines;       ///< Null unless they were asked for.
  std::shared_ptr<const Readback<IntensitySums>> intensities;  ///< Likewise.
  std::shared_ptr<const Readback<MaskValue>> mask_values;      ///< Null without masks.
  FilteredValues filtered;
  CameraModel camera;
  std::vector<u32> people;  ///< If the classes stand for people, the id of each.

  /// Once that work has ended and its demands were met.
  Analysis analysis() const;
};

/// Measures and filters segments, and brings their table to the host.
class SegmentTable {
 public:
  explicit SegmentTable(Device& device) : device_(device) {}

  /// Drops the segments that the filters refuse, rewriting the labels.
  Labeling filter(Labeling labeling, Planes<const u8> planes, const SegmentSettings& settings, Rect area,
                  Margins margins);
  template <class T>
  Segmentation measure(const Labeling& labeling, Planes<const T> planes, WhiteLevel white,
                       DeviceView<const u8> class_mask = {});
  /// Gives the latest measurement its rows and facts.
  void publish(Segmentation& measured, ThresholdRange threshold, WhiteLevel white,
               const u32* clipped = nullptr);
  /// Of the latest measurement.
  RowCount count() const { return measured_; }

 private:
  /// They are all zero. Whoever reads them last clears them, which spares a frame one launch.
  SumTables tables_for(const Labeling& labeling);

  Device& device_;
  Capacity capacity_{1U << 13};
  RowCount measured_{};
  bool sums_are_clear_ = false;
  Buffer<ColourSums> colour_sums_{device_};
  Buffer<ShapeSums> shape_sums_{device_};
  Buffer<Segment> segments_{device_};
  Buffer<Rgba> colours_{device_};
  Ranker ranker_{device_};
  Recycler<Readback<Segment>> host_segments_;
  Recycler<Readback<FrameFacts>> facts_;
};

}  // namespace voxscope
