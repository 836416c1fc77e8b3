#pragma once

#include <future>
#include <list>

#include "app/engine/engine.hpp"
#include "app/outputs/recorder.hpp"
#include "app/outputs/segment_log.hpp"
#include "app/outputs/sender.hpp"
#include "app/outputs/track_sieve.hpp"
#include "app/outputs/virtual_camera.hpp"
#include "app/sources/frame_pool.hpp"
#include "core/base/clock.hpp"
#include "ui/model.hpp"

namespace voxscope {

/// The window's snapshots, recordings, logs, exports and virtual camera. Other threads write them all, and
/// the destructor waits for those threads, so nothing stalls the picture and nothing is cut short.
class Outputs {
 public:
  enum class Subject { View, Source };

  /// They go to the working folder, or to the home folder if that cannot be written.
  Outputs();

  const std::filesystem::path& folder() const { return folder_; }
  void set_folder(std::filesystem::path folder) { folder_ = std::move(folder); }

  void save_snapshot(const HostImage<Rgba>& picture);
  void record_view(Size2 size, bool has_alpha);
  void record_source(const SourceInfo& source);
  void stop_recording();
  /// Sends the view to a v4l2loopback device from now on, or to none. Throws an Error if it cannot.
  void set_virtual_camera(const std::string& address);
  const std::optional<VirtualCamera>& virtual_camera() const { return camera_; }
  /// Sends each frame's targets from now on. Throws an Error if it cannot.
  void start_sending(const std::string& address) { sender_.emplace(address); }
  bool sends_landmarks() const { return sender_ && sender_->sends_landmarks(); }
  void start_log(const FrameResult& first, const Settings& settings, bool names_files);
  void stop_log();
  /// Runs `write`, which makes `file`, on another thread.
  void write_later(const std::filesystem::path& file, std::function<void()> write);

  bool records(Subject subject) const { return recorder_ && subject_ == subject; }
  /// The size at which a recording or the virtual camera wants the view drawn. Empty: neither does.
  Size2 view_size() const;
  /// Whether they are ready for a picture. They take 60 a second at most.
  bool wants_view() const;
  /// Gives them the view, unless they have had the picture with this stamp.
  void add_view(Stamp stamp, const std::function<HostImage<Rgba>()>& picture);
  /// For a recording of the source, if there is one.
  void add_frame(const FrameHandle& frame);
  /// Logs and sends a tracked frame, as far as those have been started.
  void add_rows(const FrameResult& result, const Settings& settings);

  std::optional<ui::OutputStatus> recording() const;
  std::optional<ui::OutputStatus> log() const;
  bool is_finishing() const { return !jobs_.empty(); }
  /// What has been saved, or has failed, since the last call. With `wait`, everything is closed first.
  std::vector<ui::Notice> take_news(bool wait = false);

 private:
  std::filesystem::path new_file(std::string_view extension);
  FrameRows logged_rows(const FrameResult& result, const Settings& settings) const;

  std::filesystem::path folder_, log_file_;
  std::string last_stamp_;
  int same_stamp_ = 0;
  std::unique_ptr<Recorder> recorder_;
  Subject subject_ = Subject::View;
  Size2 record_size_;
  std::optional<VirtualCamera> camera_;
  Stamp view_given_ = 0;
  Clock::time_point recording_start_, log_start_, last_view_;
  double source_time_s_ = 0, recorded_time_s_ = 0;
  Stamp source_epoch_ = 0;
  std::unique_ptr<SegmentLog> log_;
  TrackSieve sieve_;
  bool logs_files_ = false;
  std::optional<Sender> sender_;
  std::list<std::future<std::string>> jobs_;  ///< Each gives what to tell the user.
};

}  // namespace voxscope
