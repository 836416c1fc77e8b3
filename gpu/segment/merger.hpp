#pragma once

#include "gpu/segment/components.hpp"
#include "gpu/segment/merge_steps.hpp"

namespace voxscope {

/// Joins adjacent segments by size and mean colour, in a fixed number of rounds.
class Merger {
 public:
  explicit Merger(Device& device);

  /// Spoils the fine labels. `strength` is from 1 to 100, and `area` the pixels that were labeled.
  template <class T>
  Labeling run(Labeling fine, Planes<const T> colours, WhiteLevel white, int strength, std::size_t area);
  /// Makes room for this many segments to merge. Returns whether there was too little.
  bool make_room(u32 segments);
  /// After the latest run, once the device has been synchronised.
  u32 count() const { return ranker_.total(); }

 private:
  Device& device_;
  u32 capacity_ = 0;
  Buffer<ColourSums> sums_;
  Buffer<u32> parents_, spare_labels_;
  Buffer<MergeTables::Look> looks_;
  Buffer<u64> choices_;
  Ranker ranker_;
};

}  // namespace voxscope
