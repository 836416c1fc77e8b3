#pragma once

#include <tuple>

#include "gpu/segment/masker.hpp"
#include "gpu/segment/merger.hpp"
#include "gpu/segment/noise_filter.hpp"
#include "gpu/segment/segment_table.hpp"

namespace voxscope {

/// From planes to labels and measurements, in every mode.
class Segmenter {
 public:
  explicit Segmenter(Device& device);

  void next_frame();
  void forget_history();
  void reset_background() { masker_.forget(); }

  void run(const Channels& channels, const SegmentSettings& settings);
  const SegmentMap& map() const { return map_; }
  /// Reads the latest run's results once the device has been synchronised. Returns false if a table
  /// overflowed: it has then grown, and the run must be repeated.
  bool collect(Analysis& analysis);

  Histogram value_histogram(const Channels& channels) { return masker_.value_histogram(channels); }

 private:
  Labeling find_regions(const Channels& channels, const SegmentSettings& settings, Rect area);

  std::tuple<NoiseFilter<u8>, NoiseFilter<u16>> filters_;
  Masker masker_;
  Components components_;
  Merger merger_;
  SegmentTable table_;
  SegmentMap map_;
  bool merged_ = false;
  bool filtered_ = false;
};

}  // namespace voxscope
