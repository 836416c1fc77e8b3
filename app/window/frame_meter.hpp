#pragma once

#include <deque>

#include "core/base/clock.hpp"
#include "ui/model.hpp"

namespace voxscope {

/// The moments in a frame's way to the screen.
struct FrameTimes {
  Clock::time_point captured, taken, drawn, swapped;
};

/// Rates and times over the latest frames shown.
class FrameMeter {
 public:
  static constexpr std::size_t kCapacity = 1000;

  void add(const FrameTimes& times);
  /// Over the frames of the last `seconds` before `now`. With none, the rate is 0 and the times are those of
  /// the last frame.
  ui::Rates rates(Clock::time_point now, double seconds) const;

 private:
  std::deque<FrameTimes> frames_;
};

}  // namespace voxscope
