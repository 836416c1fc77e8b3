#pragma once

#include "gpu/segment/components.hpp"

namespace voxscope {

struct LowerEnvelope;

/// Labels the mask of a picture or a volume, and cuts its objects where they narrow. Distances count in
/// lengths of 1, of which a voxel has `sides`. `area` is of each slice.
class Watershed {
 public:
  explicit Watershed(Device& device) : device_(device) {}

  /// Each pixel's distance to the background, in 1 / kHeightOne of a pixel and rounded down.
  DeviceView<const u32> distances(DeviceView<const u8> mask, Rect area, Vec3f sides = thrice(1.0F));
  /// Numbered from 1 in raster order. `readiness` is 1 to 100.
  Labeling split(DeviceView<const u8> mask, Rect area, int connectivity, int readiness,
                 Vec3f sides = thrice(1.0F));
  /// The readiness at which a peak must rise about `dip` above its saddle.
  static int readiness_for(double dip);

 private:
  void join_lines(const LowerEnvelope& body, Size2 lines);

  Device& device_;
  Buffer<u16> along_rows_{device_}, minima_{device_};
  Buffer<u32> gaps_{device_}, heights_{device_}, parents_{device_}, list_{device_}, listed_{device_, {1}},
      firsts_{device_}, labels_{device_};
  Buffer<u64> claims_{device_};
  Ranker ranker_{device_};
};

}  // namespace voxscope
