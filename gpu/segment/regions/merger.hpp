#pragma once

#include "gpu/segment/components.hpp"
#include "gpu/segment/regions/merge_steps.hpp"

namespace voxscope {

/// Joins adjacent segments by size and mean colour, in a fixed number of rounds.
class Merger {
 public:
  explicit Merger(Device& device);

  /// Spoils the fine labels. `strength` is from 1 to 100, and `area` the pixels that were labeled.
  template <class T>
  Labeling run(Labeling fine, Planes<const T> colours, WhiteLevel white, int strength, std::size_t area);

 private:
  Device& device_;
  Capacity capacity_;
  Buffer<ColourSums> sums_;
  Buffer<u32> parents_, spare_labels_;
  Buffer<MergeTables::Look> looks_;
  Buffer<u64> choices_;
  Ranker ranker_;
};

}  // namespace voxscope
