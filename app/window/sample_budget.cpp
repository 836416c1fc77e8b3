#include "app/window/sample_budget.hpp"

#include <algorithm>

namespace voxscope {
namespace {

/// The first four samples take away moire, and are worth most of a frame. Further ones are not worth latency.
double seconds_allowed(int samples, double source_fps) {
  return std::min(0.7 / std::max(source_fps, 60.0), samples > 4 ? 0.0035 : 1.0);
}

}  // namespace

void SampleBudget::note(double seconds, double source_fps) {
  times_.at(frames_++) = seconds;
  if (frames_ < times_.size()) return;
  frames_ = 0;
  // The median passes over frames that look for newcomers or time their kernels.
  std::ranges::sort(times_);
  const double usual = times_[times_.size() / 2];
  if (usual > seconds_allowed(samples(), source_fps)) {
    level_ -= level_ > 0 ? 1 : 0;
  } else if (level_ + 1 < kLevels.size()) {
    const int more = kLevels.at(level_ + 1);
    level_ += usual * more / samples() < seconds_allowed(more, source_fps) ? 1 : 0;
  }
}

}  // namespace voxscope
