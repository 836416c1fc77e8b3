#include "app/outputs/recorder.hpp"

#include "app/sources/failure_text.hpp"
#include "gpu/image/host_copy.hpp"

namespace voxscope {

Recorder::Recorder(std::filesystem::path file, double fps, Size2 size)
    : file_(std::move(file)), video_(file_, fps, size), thread_([this] { run(); }) {}

Recorder::~Recorder() { stop(); }

void Recorder::add(FrameHandle frame, double time_s) {
  if (!frame->view.is_plain()) return add(Picture(on_host({frame->view}).view), time_s);
  const Picture picture(frame->view);
  if (has_room(picture)) enqueue({std::move(frame), picture, time_s});
}

void Recorder::add(const Picture& picture, double time_s) {
  if (!has_room(picture)) return;
  FrameView original = picture.view;
  if (picture.rgba) original.format = PixelFormat::Float32;  // Also four bytes a pixel.
  const Slot slot = copies_.copy_of(original);
  Picture copy = picture;
  copy.view = slot.frame->view;
  enqueue({slot.frame, copy, time_s});
}

void Recorder::stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

RecorderStatus Recorder::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

bool Recorder::has_room(const Picture& picture) {
  // Enough to ride out a slow disk, and little enough to write out quickly on quitting.
  constexpr std::size_t kMaxBytes = 192 << 20, kMaxPictures = 64;
  const std::lock_guard lock(mutex_);
  if (stopping_) return false;
  const std::size_t bytes = picture.view.pitch * picture.view.size.height;
  const bool room = queue_.size() < kMaxPictures && queue_.size() * bytes < kMaxBytes;
  if (!room) ++status_.dropped;
  return room;
}

void Recorder::enqueue(Job job) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  queue_.push_back(std::move(job));
  changed_.notify_all();
}

std::optional<Recorder::Job> Recorder::next_job() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
  if (queue_.empty()) return {};
  Job job = std::move(queue_.front());
  queue_.pop_front();
  return job;
}

void Recorder::run() {
  std::string failure;
  const auto attempt = [&failure](const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (failure.empty()) failure = failure_text(error);
    }
  };
  attempt([this] {
    while (const std::optional<Job> job = next_job()) {
      video_.write(job->picture, job->time_s);
      const std::lock_guard lock(mutex_);
      ++status_.written;
    }
  });
  attempt([this] { video_.finish(); });

  const std::lock_guard lock(mutex_);
  stopping_ = true;
  queue_.clear();
  status_.failure = std::move(failure);
  status_.finished = true;
}

}  // namespace voxscope
