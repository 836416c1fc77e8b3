#pragma once

#include "gpu/device/alternatives.hpp"
#include "gpu/segment/mode.hpp"
#include "gpu/segment/segment_table.hpp"

namespace voxscope {

/// From planes to labels and measurements, in every mode.
class Segmenter {
 public:
  explicit Segmenter(Device& device) : device_(device), components_(device), table_(device) {}

  Segmentation run(ModeInput input);
  /// By the function that makes each.
  auto& modes() { return modes_; }

 private:
  Device& device_;
  Alternatives<decltype(ModeKind::make), Mode> modes_;
  Components components_;
  SegmentTable table_;
  DetailTable<DepthSums> depths_{device_};
  DetailTable<OutlineSums> outlines_{device_};
  DetailTable<IntensitySums> intensities_{device_};
  DetailTable<MaskValue> mask_values_{device_};
  Buffer<u8> allowed_{device_};
};

}  // namespace voxscope
