#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "app/outputs/video_writer.hpp"
#include "app/sources/frame_pool.hpp"

namespace voxscope {

struct RecorderStatus {
  i64 written = 0, dropped = 0;
  bool finished = false;  ///< The file is closed, after `stop` or a failure.
  std::string failure;    ///< Empty if all is well.
};

/// Encodes on a thread of its own, so that the caller never waits for the encoder or the disk. When the
/// encoder falls behind, pictures are dropped and counted; the rest keep their times.
class Recorder {
 public:
  /// Throws if the video cannot be created; later failures are in `status`.
  Recorder(std::filesystem::path file, double fps, Size2 size = {});
  /// Waits for the queue to be written. To avoid the wait, `stop` and keep it until it has finished.
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Holds the frame until it is written. `time_s` has any origin.
  void add(FrameHandle frame, double time_s);
  /// Copies the pixels.
  void add(const Picture& picture, double time_s);
  /// Takes no more pictures, and closes the file in the background.
  void stop();

  RecorderStatus status() const;
  const std::filesystem::path& file() const { return file_; }

 private:
  struct Job {
    std::shared_ptr<const void> owner;
    Picture picture;
    double time_s;
  };

  bool has_room(const Picture& picture);
  void enqueue(Job job);
  std::optional<Job> next_job();
  void run();

  std::filesystem::path file_;
  VideoWriter video_;
  FramePool copies_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> queue_;
  bool stopping_ = false;
  RecorderStatus status_;
  std::jthread thread_;
};

}  // namespace voxscope
