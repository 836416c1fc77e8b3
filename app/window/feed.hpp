#pragma once

#include <future>

#include "app/common/options.hpp"
#include "app/engine/engine.hpp"
#include "app/sources/capture.hpp"

namespace voxscope {

/// The window's source, whether frames or a volume. It opens in the background and hands over what is ready.
class Feed {
 public:
  /// Starts to open `options.source`. `wake` runs on another thread when there is a frame or other news.
  Feed(CommonOptions options, bool pin, std::function<void()> wake);

  /// Waits for a file to open, and throws if it cannot. A camera or a stream keeps trying instead.
  void wait_until_open();
  /// Gives the engine the next frame or the volume, if there is one. Returns whether there was.
  bool advance(Engine& engine);
  /// Passes on the settings that concern capture. With `lossless`, a file slows down rather than drop frames.
  void follow(const Settings& settings, bool lossless);
  /// Whether it has news without waking anyone, so that the caller must look again soon.
  bool is_loading() const { return loading_.valid(); }

  const CommonOptions& options() const { return options_; }
  CaptureStatus status() const { return capture_ ? capture_->status() : volume_status_; }
  bool has_input() const { return frame_ || volume_; }
  /// The latest frame. Null for a volume.
  const FrameHandle& frame() const { return frame_; }
  const Volume* volume() const { return volume_.get(); }

  /// Lets go of the source.
  void close() { capture_.reset(); }
  void toggle_pause();
  void step(int frames);
  void seek(i64 index);

 private:
  bool take_volume(Engine& engine);

  CommonOptions options_;
  std::unique_ptr<Capture> capture_;
  bool started_ = false;
  FrameHandle frame_;
  std::future<std::shared_ptr<const Volume>> loading_;
  std::shared_ptr<const Volume> loaded_, volume_;
  CaptureStatus volume_status_;
};

}  // namespace voxscope
