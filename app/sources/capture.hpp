#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "app/sources/source.hpp"

namespace voxscope {

enum class Delivery {
  /// For headless commands: every frame, as fast as it is taken. A camera still gives its newest.
  EveryFrame,
  /// For the window: a file plays at its own rate, and a lost camera or stream is retried for ever.
  Paced,
};

/// Reads a source on a thread of its own, ahead of the consumer. Only `next` and `wait_until_open` block.
class Capture {
 public:
  /// Starts to open `spec`. `wake` runs on the capture thread after each new frame or change of state.
  Capture(std::string spec, SourceOptions options, Delivery delivery, std::function<void()> wake = {});
  /// Takes at most a second, even if a driver hangs. `wake` is not called afterwards.
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  /// Throws what opening threw. Returns none once `interrupted`, which a signal handler may set.
  std::optional<SourceInfo> wait_until_open(const std::atomic<bool>* interrupted = nullptr);
  /// Waits for a frame. Null at the end or once `interrupted`. A failure is thrown after the frames that
  /// came before it.
  FrameHandle next(const std::atomic<bool>* interrupted = nullptr);
  /// A frame if one is ready, else null. It never throws: failures go to `status` and `take_problems`.
  FrameHandle poll();

  /// The state is Ended or Failed only once every frame has been taken.
  CaptureStatus status() const;
  /// Warnings since the last call, and with Delivery::Paced failures too.
  std::vector<Problem> take_problems();

  // These are for Delivery::Paced. All but `step` and `seek` are cheap to repeat on every frame.

  void set_paused(bool paused);
  /// Pauses, and moves on or back by this many frames. Only a seekable source goes back.
  void step(int frames = 1);
  /// The frame arrives even while paused.
  void seek(i64 index);
  /// Off at first. A single image never loops.
  void set_loop(bool loop);
  /// Slows a file down rather than drop frames that the consumer is too late for, as stacking a volume or
  /// logging needs. Sources with no rate of their own always do.
  void set_lossless(bool lossless);
  /// A new size, rate or format reopens the camera; controls apply at once.
  void set_camera(const CameraSettings& camera);

 private:
  std::shared_ptr<struct CaptureChannel> channel_;
  std::jthread thread_;
};

}  // namespace voxscope
