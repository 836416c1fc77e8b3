#pragma once

#include "gpu/segment/components.hpp"

namespace voxscope {

/// Gives all the pixels of a value one label, whether they touch or not. Labels are in raster order, and 0
/// and whatever lies outside `area` are background.
class ValueLabeler {
 public:
  explicit ValueLabeler(Device& device) : device_(device) {}

  /// For u8 and u32.
  template <class T>
  Labeling run(DeviceView<const T> values, Rect area);

 private:
  Device& device_;
  Capacity capacity_{1U << 10};
  Buffer<u32> scratch_{device_}, labels_{device_};
  Ranker ranker_{device_};
  Recycler<Readback<u32>> host_wanted_;
};

}  // namespace voxscope
