#include "app/sources/capture_channel.hpp"
#include "app/sources/failure_text.hpp"
#include "app/sources/spec.hpp"
#include "core/base/clock.hpp"

#include <utility>

namespace voxscope {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;
using Lock = std::unique_lock<std::mutex>;

constexpr std::size_t kReadAhead = 3;  // Frames queued for a headless command.
constexpr int kHeadlessRetries = 3;
constexpr auto kRetryPause = 1s;
constexpr auto kLongestCatchUp = 250ms;  // A file that is later than this plays on from where it is.
constexpr auto kRateWindow = 500ms;
constexpr auto kControlRefresh = 1s;

bool same_mode(const CameraSettings& a, const CameraSettings& b) {
  return a.size == b.size && a.rate == b.rate && a.format == b.format;
}

class CaptureThread {
 public:
  CaptureThread(CaptureChannel& channel, std::string spec, SourceOptions options, Delivery delivery)
      : channel_(channel),
        spec_(std::move(spec)),
        options_(std::move(options)),
        paced_(delivery == Delivery::Paced) {
    options_.packets_seen = std::make_shared<std::deque<std::size_t>>();
  }

  void run() {
    for (bool going = true; going;) {
      try {
        if (!source_) open();
        going = play();
      } catch (const UsageError& error) {
        going = recover(error, false);
      } catch (const std::exception& error) {
        going = recover(error, paced_ ? live_stream_ || is_camera(spec_) || is_url(spec_)
                                      : live_stream_ && failures_ < kHeadlessRetries);
      }
    }
  }

 private:
  /// Changes the channel under its lock, and tells the consumer.
  template <class Change>
  void announce(Change change) {
    {
      const Lock lock(channel_.mutex);
      change();
    }
    channel_.changed.notify_all();
    const Lock lock(channel_.wake_mutex);
    if (channel_.wake) channel_.wake();
  }

  /// Needs the lock.
  void share_news() {
    channel_.status.info.frames = source_->info().frames;
    for (Problem& problem : source_->take_problems()) channel_.problems.push_back(std::move(problem));
  }

  void set_state(CaptureState state) {
    channel_.status.state = state;
    channel_.status.message.clear();
    channel_.failure = nullptr;
  }

  void open() {
    {
      const Lock lock(channel_.mutex);
      options_.camera = channel_.camera;
    }
    source_ = open_source(spec_, options_);
    epoch_ = new_stamp();
    const SourceInfo& info = source_->info();
    live_stream_ = info.kind == SourceKind::Stream && info.endless;
    newest_only_ = info.kind == SourceKind::Camera || (live_stream_ && paced_);
    std::vector<CameraControl> controls = source_->controls();
    announce([&] {
      channel_.opened = true;
      channel_.status.info = info;
      channel_.status.controls = std::move(controls);
      set_state(CaptureState::Playing);
      share_news();
    });
  }

  /// Reads and delivers one frame. False once there is nothing more to do.
  bool play() {
    if (!obey_requests()) return false;
    if (!source_) return true;
    std::shared_ptr<Frame> frame = source_->read();
    if (!frame) return reach_end();
    failures_ = 0;
    if (newest_only_ || live_stream_) continue_timeline(*frame);
    frame->epoch = epoch_;
    if (newest_only_ || wait_for_turn(*frame)) announce([&] { deliver(frame); });
    return true;
  }

  bool obey_requests() {
    Lock lock(channel_.mutex);
    if (channel_.stopping) return false;
    const std::optional<i64> seek = std::exchange(channel_.seek, {});
    if (std::exchange(channel_.jumps, false)) epoch_ = new_stamp();
    const CameraSettings camera = channel_.camera;
    lock.unlock();

    if (seek && source_->info().seekable) source_->seek(*seek);
    if (source_->info().kind != SourceKind::Camera) return true;
    // Asking for the size that it has is no reason to open it again.
    if (camera.size == source_->info().size) options_.camera.size = camera.size;
    if (!same_mode(camera, options_.camera)) {
      source_.reset();
    } else if (camera != options_.camera || (paced_ && Clock::now() > controls_read_ + kControlRefresh)) {
      if (camera != options_.camera) source_->set_controls(camera.controls);
      options_.camera = camera;
      std::vector<CameraControl> controls = source_->controls();
      controls_read_ = Clock::now();
      announce([&] { channel_.status.controls = std::move(controls); });
    }
    return true;
  }

  /// A reopened live source counts from 0 again, but rows and recordings must run on. The numbers that it
  /// skips are frames that were dropped or damaged.
  void continue_timeline(Frame& frame) {
    if (live_frames_ == 0) {
      live_start_ = frame.captured;
    } else if (frame.index == 0) {
      live_offset_ = live_frames_;
      live_offset_s_ =
          std::max(Seconds(frame.captured - live_start_).count(), live_time_s_ + 1 / kNominalRate);
    }
    frame.index += live_offset_;
    if (frame.index > live_frames_) {
      const Lock lock(channel_.mutex);
      channel_.status.dropped += frame.index - live_frames_;
    }
    live_frames_ = frame.index + 1;
    frame.time_s = live_time_s_ = frame.time_s + live_offset_s_;
  }

  /// Waits for room, for the end of a pause and for the frame's time. False if a request overtakes it.
  bool wait_for_turn(Frame& frame) {
    const SourceInfo& info = source_->info();
    const bool pipe = info.kind == SourceKind::Raw && !info.seekable;
    const double time_s = play_time_s(info, frame.index, frame.time_s);
    const auto interval = std::chrono::duration_cast<Clock::duration>(Seconds(time_s - previous_time_s_));
    previous_time_s_ = time_s;
    const bool follows = std::exchange(previous_epoch_, frame.epoch) == frame.epoch && interval >= 0s;
    due_ += follows ? interval : Clock::duration(1s) / static_cast<int>(kNominalRate);

    Lock lock(channel_.mutex);
    while (!channel_.stopping && !channel_.seek) {
      const bool owed = channel_.owed > 0;
      const bool may_replace = paced_ && info.fps > 0 && !channel_.lossless && !owed && !must_be_seen_;
      if ((!may_replace && channel_.queue.size() >= (paced_ ? 1 : kReadAhead)) ||
          (channel_.paused && !owed)) {
        channel_.changed.wait(lock);
        due_ = std::max(due_, Clock::now());
      } else if (paced_ && !pipe && !owed && Clock::now() < due_) {
        channel_.changed.wait_until(lock, due_);
      } else {
        if (paced_) frame.captured = Clock::now();
        if (owed || frame.captured > due_ + kLongestCatchUp) due_ = frame.captured;
        return true;
      }
    }
    return false;
  }

  /// Needs the lock.
  void deliver(const std::shared_ptr<Frame>& frame) {
    share_news();
    if (channel_.seek && source_->info().seekable) return;
    if (newest_only_ && channel_.paused && channel_.owed == 0) return;
    if ((paced_ || newest_only_) && !channel_.queue.empty()) {
      channel_.queue.clear();
      ++channel_.status.dropped;
    }
    channel_.queue.push_back(frame);
    channel_.cursor = frame->index;
    must_be_seen_ = channel_.owed > 0;
    if (must_be_seen_) --channel_.owed;
    set_state(CaptureState::Playing);
    measure_rate();
  }

  void measure_rate() {
    const Clock::time_point now = Clock::now();
    ++channel_.status.captured;
    // A gap far longer than the frames' own was a pause.
    if (arrivals_.size() > 2 && now - arrivals_.back() > kRateWindow) arrivals_.clear();
    arrivals_.push_back(now);
    while (arrivals_.size() > 2 && now - arrivals_.front() > kRateWindow) arrivals_.pop_front();
    if (now > arrivals_.front())
      channel_.status.rate =
          static_cast<double>(arrivals_.size() - 1) / Seconds(now - arrivals_.front()).count();
  }

  bool reach_end() {
    const SourceInfo& info = source_->info();
    const auto loops = [&] { return channel_.loop && info.seekable && info.frames > 1; };
    announce([&] {
      share_news();
      if (channel_.seek || loops()) return;
      channel_.owed = 0;
      set_state(CaptureState::Ended);
    });
    if (!paced_ || !info.seekable) return false;

    Lock lock(channel_.mutex);
    channel_.changed.wait(lock, [&] { return channel_.stopping || channel_.seek || loops(); });
    if (!channel_.seek) channel_.seek = 0, channel_.jumps = true;
    return true;
  }

  /// Reports a failure and waits until it is time to try again. False if that time will not come.
  bool recover(const std::exception& error, bool retry) {
    if (options_.stop.stop_requested()) return false;
    const std::string cause = failure_text(error);
    announce([&] {
      if (source_) share_news();
      if ((paced_ || retry) && channel_.status.message != cause) {
        channel_.problems.push_back({.severity = retry ? Severity::Warning : Severity::Failure,
                                     .stage = "capture",
                                     .explanation = cause,
                                     .remedy = retry ? "reconnecting" : ""});
      }
      channel_.status.state = retry ? CaptureState::Reconnecting : CaptureState::Failed;
      channel_.status.message = cause;
      channel_.failure = std::current_exception();
    });
    if (retry) source_.reset();

    Lock lock(channel_.mutex);
    if (retry) {
      ++failures_;
      return !channel_.changed.wait_for(lock, kRetryPause, [this] { return channel_.stopping; });
    }
    // One damaged image need not put the rest of a folder out of reach.
    if (!paced_ || !source_ || !source_->info().seekable) return false;
    channel_.changed.wait(lock, [this] { return channel_.stopping || channel_.seek; });
    return true;
  }

  CaptureChannel& channel_;
  std::string spec_;
  SourceOptions options_;
  bool paced_;
  std::unique_ptr<Source> source_;
  bool live_stream_ = false, newest_only_ = false;
  Stamp epoch_ = 0, previous_epoch_ = 0;
  bool must_be_seen_ = false;  ///< The last frame delivered was asked for, so no later one replaces it.
  int failures_ = 0;           ///< Since the last frame.
  Clock::time_point due_, controls_read_;
  double previous_time_s_ = 0;
  std::deque<Clock::time_point> arrivals_;

  i64 live_frames_ = 0, live_offset_ = 0;
  Clock::time_point live_start_;
  double live_offset_s_ = 0, live_time_s_ = 0;
};

}  // namespace

void run_capture(CaptureChannel& channel, std::string spec, SourceOptions options, Delivery delivery) {
  CaptureThread(channel, std::move(spec), std::move(options), delivery).run();
}

}  // namespace voxscope
