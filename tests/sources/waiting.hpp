#pragma once

#include <chrono>
#include <thread>

#include "app/sources/capture.hpp"
#include "tests/support/process.hpp"

namespace voxscope::test {

inline bool reaches(const Capture& capture, CaptureState state) {
  return eventually([&] { return capture.status().state == state; });
}

/// The next frame, taken as the window takes it.
inline FrameHandle polled(Capture& capture) {
  FrameHandle frame;
  if (!eventually([&] { return (frame = capture.poll()) != nullptr; }))
    throw std::runtime_error("no frame came: " + capture.status().message);
  return frame;
}

}  // namespace voxscope::test
