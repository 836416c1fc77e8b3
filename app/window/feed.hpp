#pragma once

#include <future>

#include "app/engine/engine.hpp"
#include "app/setup/options.hpp"
#include "app/setup/reference.hpp"
#include "app/sources/capture.hpp"
#include "ui/logic/raw_layouts.hpp"

namespace voxscope {

/// The window's source, whether frames or a volume. It opens in the background and hands over what is ready.
class Feed {
 public:
  /// Starts to open `options.source` under the engine's settings. `wake` runs on another thread when there is
  /// a frame or other news.
  Feed(CommonOptions options, Engine& engine, std::function<void()> wake);

  /// Waits for a file to open, and throws if it cannot. A camera or a stream keeps trying instead.
  void wait_until_open();
  /// Gives the engine the next frame or the volume, if there is one. Returns whether there was.
  bool advance();
  /// Passes on the settings that concern capture. With `lossless`, a file slows down rather than drop frames.
  /// A TIFF is read whole while the view is the volume.
  void follow(bool lossless);
  /// Whether it has news without waking anyone, so that the caller must look again soon.
  bool is_loading() const {
    return (whole_ && whole_->loading.valid()) || preview_.valid() || pushed_ || engine_.is_looking();
  }

  const std::string& source() const { return options_.source; }
  /// With the settings in force.
  CommonOptions options() const;
  CaptureStatus status() const { return whole_ ? whole_->status : capture_->status(); }
  bool has_input() const { return frame() || volume() != nullptr; }
  /// The latest frame. Null for a volume.
  FrameHandle frame() const { return whole_ ? nullptr : frame_; }
  const Volume* volume() const { return whole_ ? whole_->volume.get() : nullptr; }
  /// Whether the source has no frames under any view.
  bool is_volume_only() const { return volume_only_; }
  /// Then its one frame is a blank that carries the world through the engine.
  bool is_saved_world() const { return is_saved_world_; }

  /// The source, if it is a file without a header. It gives nothing until it has a layout.
  const std::optional<ui::RawFile>& raw_file() const { return raw_file_; }
  bool awaits_layout() const { return raw_file_ && options_.raw.empty(); }

  /// Lets go of the source.
  void close() { capture_.reset(); }
  void toggle_pause();
  void step(int frames);
  void seek(i64 index);

 private:
  /// The source as one volume.
  struct Whole {
    std::future<std::shared_ptr<const Volume>> loading;
    std::shared_ptr<const Volume> loaded, volume;
    CaptureStatus status;
  };

  /// Opens the source as frames or as a volume, as the settings now demand.
  void open();
  /// Reads it afresh, from the frame on show, after a change of channel or rate.
  void reopen();
  /// Starts to read what the settings need of the source, once it is open and whenever that changes.
  void follow_preview();
  bool take_volume();
  /// Gives the engine the next frame, and returns it. Null if there is none.
  FrameHandle push_frame();

  /// A change of these calls for reading something again.
  struct Reading {
    FileSettings file;
    std::string calibration;
    View view;
    bool is_oct;
  };
  Reading reading() const;

  CommonOptions options_;  ///< Without settings.
  Engine& engine_;
  Reading read_ = reading();
  std::function<void()> wake_;
  bool volume_only_, is_saved_world_;
  std::optional<ui::RawFile> raw_file_;
  std::optional<Whole> whole_;
  std::unique_ptr<Capture> capture_;
  bool plays_next_ = false;  ///< The capture is paused only until its frames can be shown.
  FrameHandle frame_, again_;
  FrameHandle pushed_;  ///< The engine has it, but is not ready to work on it.
  std::optional<std::pair<PreviewNeed, FileSettings>> previewed_;
  std::future<Preview> preview_;
};

}  // namespace voxscope
