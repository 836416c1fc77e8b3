#include "app/sources/capture.hpp"

#include <algorithm>
#include <utility>

#include "app/sources/capture_channel.hpp"

namespace voxscope {
namespace {

using namespace std::chrono_literals;
using Lock = std::unique_lock<std::mutex>;

/// False if interrupted. A signal handler cannot notify, so the flag is polled.
template <class Ready>
bool wait_for(CaptureChannel& channel, Lock& lock, const std::atomic<bool>* interrupted, Ready ready) {
  while (interrupted == nullptr || !*interrupted) {
    if (ready()) return true;
    channel.changed.wait_for(lock, 50ms);
  }
  return false;
}

FrameHandle take_frame(CaptureChannel& channel) {
  if (channel.queue.empty()) return nullptr;
  FrameHandle frame = std::move(channel.queue.front());
  channel.queue.pop_front();
  channel.status.position = frame->index;
  channel.changed.notify_all();
  return frame;
}

bool is_over(CaptureState state) { return state == CaptureState::Ended || state == CaptureState::Failed; }

template <class T>
void request(CaptureChannel& channel, T& field, const T& value) {
  const Lock lock(channel.mutex);
  if (field == value) return;
  field = value;
  channel.changed.notify_all();
}

void request_seek(CaptureChannel& channel, i64 index) {
  if (channel.opened && !channel.status.info.seekable) return;
  channel.seek = channel.cursor = std::max<i64>(index, 0);
  channel.owed = 1;
  channel.queue.clear();
  if (channel.opened && !channel.exited && is_over(channel.status.state))
    channel.status.state = CaptureState::Playing;
}

}  // namespace

Capture::Capture(std::string spec, SourceOptions options, Delivery delivery, std::function<void()> wake)
    : channel_(std::make_shared<CaptureChannel>()) {
  channel_->status.info.name = display_name(spec);
  channel_->camera = options.camera;
  channel_->wake = std::move(wake);
  thread_ = std::jthread([channel = channel_, spec = std::move(spec), options = std::move(options),
                          delivery](std::stop_token stop) mutable {
    options.stop = std::move(stop);
    run_capture(*channel, std::move(spec), std::move(options), delivery);
    const Lock lock(channel->mutex);
    channel->exited = true;
    channel->changed.notify_all();
  });
}

Capture::~Capture() {
  {
    const Lock lock(channel_->wake_mutex);
    channel_->wake = nullptr;
  }
  request(*channel_, channel_->stopping, true);
  thread_.request_stop();
  Lock lock(channel_->mutex);
  if (!channel_->changed.wait_for(lock, 1s, [this] { return channel_->exited; })) thread_.detach();
}

std::optional<SourceInfo> Capture::wait_until_open(const std::atomic<bool>* interrupted) {
  Lock lock(channel_->mutex);
  if (!wait_for(*channel_, lock, interrupted, [this] { return channel_->opened || channel_->failure; }))
    return {};
  if (!channel_->opened) std::rethrow_exception(channel_->failure);
  return channel_->status.info;
}

FrameHandle Capture::next(const std::atomic<bool>* interrupted) {
  Lock lock(channel_->mutex);
  const auto ready = [this] { return !channel_->queue.empty() || is_over(channel_->status.state); };
  if (!wait_for(*channel_, lock, interrupted, ready)) return nullptr;
  if (channel_->queue.empty() && channel_->status.state == CaptureState::Failed)
    std::rethrow_exception(channel_->failure);
  return take_frame(*channel_);
}

FrameHandle Capture::poll() {
  const Lock lock(channel_->mutex);
  return take_frame(*channel_);
}

CaptureStatus Capture::status() const {
  const Lock lock(channel_->mutex);
  CaptureStatus status = channel_->status;
  if (is_over(status.state) && !channel_->queue.empty()) status.state = CaptureState::Playing;
  if (status.state == CaptureState::Playing && channel_->paused) status.state = CaptureState::Paused;
  if (status.state != CaptureState::Playing) status.rate = 0;
  return status;
}

std::vector<Problem> Capture::take_problems() {
  const Lock lock(channel_->mutex);
  return std::exchange(channel_->problems, {});
}

void Capture::set_paused(bool paused) { request(*channel_, channel_->paused, paused); }
void Capture::set_loop(bool loop) { request(*channel_, channel_->loop, loop); }
void Capture::set_lossless(bool lossless) { request(*channel_, channel_->lossless, lossless); }
void Capture::set_camera(const CameraSettings& camera) { request(*channel_, channel_->camera, camera); }

void Capture::step(int frames) {
  const Lock lock(channel_->mutex);
  channel_->paused = true;
  if (frames < 0)
    request_seek(*channel_, channel_->cursor + frames);
  else
    channel_->owed += frames;
  channel_->changed.notify_all();
}

void Capture::seek(i64 index) {
  const Lock lock(channel_->mutex);
  request_seek(*channel_, index);
  channel_->jumps = channel_->seek.has_value();
  channel_->changed.notify_all();
}

}  // namespace voxscope
