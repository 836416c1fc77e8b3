#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "core/base/clock.hpp"

namespace voxscope {

/// A thread that does the window's work while the screen holds the window's own thread. A compositor gives a
/// hidden window one swap a second, or none. The two threads never work at the same time.
class StandIn {
 public:
  static constexpr double kPatienceSeconds = 0.1;  ///< Several refreshes of any screen.

  /// `work` is told for how many seconds the other thread has been held. It must not call OpenGL or GLFW.
  explicit StandIn(std::function<void(double)> work);

  /// Runs `wait`, which may touch nothing that `work` does. If it takes long, `work` runs for each frame.
  void cover(const std::function<void()>& wait);

 private:
  std::mutex working_;
  std::atomic<bool> is_held_ = false;
  Clock::time_point held_since_;
  double patience_s_ = kPatienceSeconds;
  std::jthread thread_;
};

}  // namespace voxscope
