#pragma once

#include "gpu/segment/components.hpp"

namespace voxscope {

/// Labels a mask, and cuts its objects where they narrow.
class Watershed {
 public:
  explicit Watershed(Device& device) : device_(device) {}

  /// Each pixel's distance to the background, in 1 / kHeightOne of a pixel and rounded down.
  DeviceView<const u32> distances(DeviceView<const u8> mask, Rect area);
  /// Numbered from 1 in raster order. `readiness` is 1 to 100.
  Labeling split(DeviceView<const u8> mask, Rect area, int connectivity, int readiness);

 private:
  Device& device_;
  Buffer<u16> along_rows_{device_}, minima_{device_};
  Buffer<u32> gaps_{device_}, heights_{device_}, parents_{device_}, list_{device_}, listed_{device_, {1}},
      firsts_{device_}, labels_{device_};
  Buffer<u64> claims_{device_};
  Ranker ranker_{device_};
};

}  // namespace voxscope
