#pragma once

#include "core/base/error.hpp"
#include "core/results/tracks.hpp"
#include "gpu/pipeline/work.hpp"

#include <vector>

namespace voxscope {

/// Notices results that are likely to be wrong or wanting, and says so once for each cause.
class Doubts {
 public:
  /// `tracks` may be null.
  std::vector<Problem> about(const Results& results, const Tracks* tracks, const Settings& settings);

  /// For a frame that continues no other, whose values are checked as it comes.
  void restart() { was_clipped_ = true; }

 private:
  void check_segments(const Analysis& analysis, const Tracks* tracks, const Settings& settings);
  void check_scene(const SceneReport& scene, const Settings& settings);

  std::vector<Problem> found_;
  WorldReport world_;
  int reduction_ = 1;
  bool said_noise_ = false, was_clipped_ = true;
  std::optional<float> said_gate_;
};

}  // namespace voxscope
