#pragma once

#include <array>

#include "core/base/portable.hpp"

namespace voxscope {

/// The usual time between frames, which is the unit of the tracks' velocities.
class Pace {
 public:
  struct Step {
    float frames = 1;  ///< Since the frame before, in the unit that held until now.
    float growth = 1;  ///< Of the unit, from now on.
  };

  /// Takes the time since the frame before, and how far the index has risen. While the two agree, as they
  /// do in evenly timed frames with rounded timestamps, the answer is exactly the index's.
  Step advance(double seconds, i64 elapsed);

 private:
  double period_s_ = 0;             ///< 0: not known yet.
  std::array<double, 5> recent_{};  ///< Seconds per frame, the newest first. 0: none.
};

}  // namespace voxscope
