#pragma once

#include "core/base/error.hpp"
#include "core/results/report.hpp"
#include "core/results/tracks.hpp"

#include <vector>

namespace voxscope {

/// Notices results that are likely to be wrong because of a setting, and says so once for each choice of
/// them.
class SegmentDoubts {
 public:
  /// `tracks` may be null.
  std::vector<Problem> about(const Analysis& analysis, const Tracks* tracks, const Settings& settings);

  /// For a frame that continues no other, whose values are checked as it comes.
  void restart() { was_clipped_ = true; }

 private:
  bool said_noise_ = false, was_clipped_ = true;
  std::optional<float> said_gate_;
};

}  // namespace voxscope
