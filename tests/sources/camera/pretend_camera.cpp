#include "tests/sources/camera/pretend_camera.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstring>
#include <utility>

namespace voxscope::test {
namespace {

constexpr u32 kBufferBytes = 8 << 20, kMostBuffers = 3, kRate = 30;

std::mutex cameras_mutex;
std::vector<PretendCamera*> cameras;
std::atomic<int> next_number = 9000;  // Past any real camera's.

bool same_file(int a, int b) {
  struct stat first{}, second{};
  return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

template <std::size_t N>
void set_text(u8 (&field)[N], const std::string& text) {
  std::memset(field, 0, N);
  text.copy(reinterpret_cast<char*>(field), N - 1);
}

}  // namespace

PretendCamera::PretendCamera(PretendDriver driver)
    : driver_(std::move(driver)), number_(next_number++), memory_(memfd_create("camera", MFD_CLOEXEC)) {
  if (ftruncate(memory_.get(), kBufferBytes * kMostBuffers) != 0) throw std::bad_alloc();
  const std::lock_guard lock(cameras_mutex);
  cameras.push_back(this);
}

PretendCamera::~PretendCamera() {
  const std::lock_guard lock(cameras_mutex);
  std::erase(cameras, this);
}

void PretendCamera::send(PretendBuffer buffer) {
  const std::lock_guard lock(mutex_);
  to_send_.push_back(std::move(buffer));
}

void PretendCamera::set_plugged(bool plugged) {
  const std::lock_guard lock(mutex_);
  plugged_ = plugged;
}

int PretendCamera::answer(unsigned long request, void* argument) {
  const std::lock_guard lock(mutex_);
  if (!plugged_) return ENODEV;
  int result = answer_about_modes(request, argument);
  if (result == ENOTTY) result = answer_about_buffers(request, argument);
  return result == ENOTTY ? answer_about_controls(request, argument) : result;
}

int PretendCamera::answer_about_modes(unsigned long request, void* argument) const {
  switch (request) {
    case VIDIOC_QUERYCAP: {
      auto& capability = *static_cast<v4l2_capability*>(argument);
      capability = {.capabilities = V4L2_CAP_DEVICE_CAPS, .device_caps = driver_.capabilities};
      set_text(capability.card, "Pretend");
      return 0;
    }
    case VIDIOC_ENUM_FMT: {
      auto& format = *static_cast<v4l2_fmtdesc*>(argument);
      format.pixelformat = driver_.pixels.pixelformat;
      return format.index == 0 ? 0 : EINVAL;
    }
    case VIDIOC_S_FMT:
    case VIDIOC_G_FMT: static_cast<v4l2_format*>(argument)->fmt.pix = driver_.pixels; return 0;
    case VIDIOC_G_PARM:
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, kRate};
      return 0;
    default: return ENOTTY;
  }
}

int PretendCamera::answer_about_buffers(unsigned long request, void* argument) {
  auto* buffer = static_cast<v4l2_buffer*>(argument);
  switch (request) {
    case VIDIOC_REQBUFS: {
      u32& count = static_cast<v4l2_requestbuffers*>(argument)->count;
      count = std::min(count, kMostBuffers);
      queued_.clear();
      next_sequence_ = 0;
      return 0;
    }
    case VIDIOC_QUERYBUF:
      buffer->length = kBufferBytes;
      buffer->m.offset = buffer->index * kBufferBytes;
      return 0;
    case VIDIOC_QBUF: queued_.push_back(buffer->index); return 0;
    case VIDIOC_DQBUF: return streaming_ ? fill(*buffer) : EINVAL;
    case VIDIOC_STREAMON: streaming_ = driver_.start_error == 0; return driver_.start_error;
    case VIDIOC_STREAMOFF: streaming_ = false; return 0;
    default: return ENOTTY;
  }
}

int PretendCamera::fill(v4l2_buffer& buffer) {
  if (queued_.empty() || to_send_.empty()) return EAGAIN;
  const PretendBuffer sent = std::move(to_send_.front());
  to_send_.pop_front();
  buffer.index = queued_.front();
  queued_.pop_front();
  buffer.bytesused = sent.bytes.size();
  buffer.flags = sent.flags;
  buffer.sequence = sent.sequence.value_or(next_sequence_);
  next_sequence_ = buffer.sequence + 1;
  constexpr i64 kMillion = 1'000'000;
  const i64 time = sent.microseconds.value_or(500 * kMillion + buffer.sequence * kMillion / kRate);
  buffer.timestamp = {time / kMillion, time % kMillion};
  return pwrite(memory(), sent.bytes.data(), sent.bytes.size(), buffer.index * kBufferBytes) < 0 ? EIO : 0;
}

/// A control's id is its place in the list, from 1.
int PretendCamera::answer_about_controls(unsigned long request, void* argument) {
  if (request != VIDIOC_QUERYCTRL && request != VIDIOC_QUERYMENU && request != VIDIOC_G_CTRL &&
      request != VIDIOC_S_CTRL)
    return ENOTTY;
  u32& id = *static_cast<u32*>(argument);
  if ((id & V4L2_CTRL_FLAG_NEXT_CTRL) != 0) id = (id & ~V4L2_CTRL_FLAG_NEXT_CTRL) + 1;
  if (id > driver_.controls.size()) return EINVAL;
  PretendControl& control = driver_.controls[id - 1];
  const bool governed = control.governor && driver_.controls[*control.governor].value != 1;
  if (request == VIDIOC_QUERYCTRL) {
    auto& query = *static_cast<v4l2_queryctrl*>(argument);
    query = {.id = id,
             .type = control.menu.empty() ? V4L2_CTRL_TYPE_INTEGER : V4L2_CTRL_TYPE_MENU,
             .minimum = control.low,
             .maximum = control.high,
             .step = 1,
             .default_value = control.default_value,
             .flags = governed && control.marked_inactive ? V4L2_CTRL_FLAG_INACTIVE : 0U};
    set_text(query.name, control.label);
    return 0;
  }
  if (request == VIDIOC_QUERYMENU)
    return std::ranges::count(control.menu, static_cast<v4l2_querymenu*>(argument)->index) > 0 ? 0 : EINVAL;
  int& value = static_cast<v4l2_control*>(argument)->value;
  if (request == VIDIOC_S_CTRL) {
    if (governed) return EACCES;
    control.value = value;
  }
  value = control.value;
  return 0;
}

// The linker's --wrap chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int __real_open(const char* path, int flags, ...);
int __real_ioctl(int descriptor, unsigned long request, ...);

int __wrap_open(const char* path, int flags, ...) {
  {
    const std::lock_guard lock(cameras_mutex);
    for (const PretendCamera* camera : cameras)
      if (camera->path() == path) return dup(camera->memory());
  }
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return __real_open(path, flags, mode);
}

int __wrap_ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  const std::lock_guard lock(cameras_mutex);
  for (PretendCamera* camera : cameras) {
    if (!same_file(descriptor, camera->memory())) continue;
    errno = camera->answer(request, argument);
    return errno == 0 ? 0 : -1;
  }
  return __real_ioctl(descriptor, request, argument);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace voxscope::test
