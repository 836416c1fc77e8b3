#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "app/sources/capture.hpp"

namespace voxscope {

/// All that a Capture shares with its thread. Both own it, so that a thread stuck in a driver can be
/// left behind.
struct CaptureChannel {
  std::mutex mutex;
  std::condition_variable changed;

  // From the thread.
  std::deque<FrameHandle> queue;
  CaptureStatus status;
  std::vector<Problem> problems;
  std::exception_ptr failure;  ///< The latest, until the source works again.
  bool opened = false, exited = false;

  // To the thread.
  bool stopping = false, paused = false, loop = false, lossless = false;
  std::optional<i64> seek;
  bool jumps = false;  ///< The seek is more than a step back, so it starts an epoch.
  i64 owed = 1;        ///< Frames to deliver even if paused: the first, steps, the one sought.
  i64 cursor = 0;      ///< The frame last delivered or sought, from which a step back counts.
  CameraSettings camera;

  std::mutex wake_mutex;  ///< Held while `wake` runs, which may itself call the Capture.
  std::function<void()> wake;
};

/// The body of the capture thread. It returns once `stopping` is set, or at the end of a source that
/// cannot start again.
void run_capture(CaptureChannel& channel, std::string spec, SourceOptions options, Delivery delivery);

}  // namespace voxscope
