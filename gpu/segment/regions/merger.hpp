#pragma once

#include "gpu/image/planes.hpp"
#include "gpu/segment/components.hpp"
#include "gpu/segment/regions/borders.hpp"

namespace voxscope {

/// Joins adjacent segments by size and mean colour, in a fixed number of rounds.
class Merger {
 public:
  explicit Merger(Device& device) : device_(device) {}

  /// Spoils the fine labels. `strength` is from 1 to 100, and `area` the pixels that were labeled.
  template <class T>
  Labeling run(Labeling fine, Planes<const T> colours, WhiteLevel white, int strength, std::size_t area);

 private:
  template <int kWords, class T>
  Labeling merge(Labeling fine, Planes<const T> colours, WhiteLevel white, float limit);

  Device& device_;
  Capacity capacity_;
  Buffer<u64> sums_{device_}, fates_{device_};
  Buffer<u32> firsts_{device_}, lengths_{device_};
  Buffer<Border> borders_{device_};
  Buffer<u8> is_first_{device_};
  Ranker ranker_{device_};
};

}  // namespace voxscope
