#pragma once

#include "app/outputs/segment_rows.hpp"

#include <deque>
#include <unordered_map>

namespace voxscope {

/// Holds frames back until it is known which of their tracks grow long enough, and leaves the others' rows
/// out.
class TrackSieve {
 public:
  explicit TrackSieve(int least_length = 1) : least_length_(least_length) {}

  /// Returns the frames that are now decided, oldest first.
  std::vector<FrameRows> add(FrameRows rows);
  /// Ends every track, and returns the frames that were held.
  std::vector<FrameRows> finish();

 private:
  std::vector<FrameRows> decided();

  int least_length_;
  std::deque<FrameRows> held_;
  /// For each track that is still too short, its rows: the frame's `left_out` and the index in it.
  std::unordered_map<u32, std::vector<std::pair<FrameRows*, std::size_t>>> short_;
};

}  // namespace voxscope
