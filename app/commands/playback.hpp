#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "app/engine/engine.hpp"
#include "app/outputs/scan_keeper.hpp"
#include "app/setup/options.hpp"
#include "app/sources/capture.hpp"

namespace voxscope {

/// A headless command's engine with its source open, and the loop that feeds one from the other.
class Playback {
 public:
  /// Loads a volume or opens a source of frames, or throws.
  explicit Playback(const CommonOptions& options);
  /// Opens each of the sources in turn and calls `use` with its options, until that returns false. Of
  /// several, one that fails is named and passed over. Returns the exit status.
  static int run_batch(CommonOptions options,
                       const std::function<bool(Playback&, const CommonOptions&)>& use);

  Engine& engine() { return engine_; }
  /// Nothing for a volume, which the engine already holds.
  const std::optional<SourceInfo>& source() const { return source_; }

  /// For a command with one result: ends a camera, stream or demo that --frames does not. It then plays
  /// enough frames to fill a scene that holds many, or else for exposure to settle.
  void end_endless_source();
  /// Saves the scan there as it grows, so that a crash loses only its last seconds.
  void keep_scan_in(const std::filesystem::path& file) { keeper_.emplace(engine_, file); }
  void hide_progress() { show_progress_ = false; }

  /// Lockstep: a frame is still the engine's current one when it is visited.
  enum class Pace { Overlapped, Lockstep };
  /// Does `work` on each frame and then calls `visit`, until that returns false, the source ends, --frames
  /// is reached or Ctrl-C is pressed. The last frame stays current. Throws if the source fails or gives no
  /// frame.
  void play(const Work& work, Pace pace, const std::function<bool(const FrameResult&)>& visit);
  /// Plays every frame with just the work that the view of the last one depends on. A volume has none.
  void play_to_last_view();

  /// Plays every frame, and hands `take` its values as a slice. A frame that was dropped is an empty one.
  void play_as_slices(const std::function<void(const Volume&)>& take);
  /// Likewise, and adds the slices to `stack`.
  void play_into(Volume& stack);
  /// Calls `playing` and then `save`. A live source cannot be repeated, so if `playing` throws after some
  /// frames, what they gave is still saved to `output` before the failure is thrown on.
  void play_and_save(const std::filesystem::path& output, const std::function<void()>& playing,
                     const std::function<void()>& save);

 private:
  struct Unopened {};
  Playback(const CommonOptions& options, Unopened /*tag*/);
  void open(const CommonOptions& options);
  void play_frames(const Work& work, Pace pace, const std::function<bool(const FrameResult&)>& visit);
  void print_problems();
  void finish_scan();

  CommonOptions options_;  ///< Those of the first source.
  i64 limit_ = options_.frames;
  std::vector<std::string> batch_;     ///< The sources of `run_batch`.
  std::optional<FloatValues> floats_;  ///< Of those, once one has floats.
  std::optional<WorldReport> world_;
  i64 done_ = 0;  ///< The frames that have been visited.
  bool show_progress_ = true;
  bool has_failed_ = false;
  Engine engine_;
  std::optional<ScanKeeper> keeper_;
  std::unique_ptr<Capture> capture_;
  std::optional<SourceInfo> source_;
};

}  // namespace voxscope
