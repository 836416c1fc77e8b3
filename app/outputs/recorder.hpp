#pragma once

#include "app/outputs/video_writer.hpp"
#include "app/outputs/worker.hpp"
#include "core/base/view.hpp"
#include "core/frames/frame_set.hpp"

namespace voxscope {

/// Encodes on a thread of its own, so that the caller never waits for the encoder or the disk. When the
/// encoder falls behind, pictures are dropped and counted; the rest keep their times.
class Recorder {
 public:
  struct Tally {
    i64 written = 0, dropped = 0;
  };

  /// Throws if the video cannot be created.
  Recorder(std::filesystem::path file, double fps, Size2 size = {})
      : file_(std::move(file)), video_(file_, fps, size) {}

  /// `time_s` has any origin.
  void add(const Image& frame, double time_s);
  void add(HostImage<Rgba> view, double time_s);
  /// Waits for the pictures to be written and closes the file, as the destructor does. Throws any failure.
  Tally finish();

  bool has_failed() const { return worker_.has_failed(); }
  const std::filesystem::path& file() const { return file_; }

 private:
  void enqueue(const Picture& picture, std::shared_ptr<const void> owner, double time_s);

  std::filesystem::path file_;
  VideoWriter video_;
  Tally tally_;
  Worker worker_;
};

}  // namespace voxscope
