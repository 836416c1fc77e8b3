#include "app/sources/camera/v4l2_stream.hpp"

#include <fmt/core.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <thread>

namespace voxscope {
namespace {

/// Enough that the driver always has one to fill. More would only hold stale frames.
constexpr u32 kBuffers = 4;

}  // namespace

void V4l2Stream::Unmap::operator()(u8* memory) const { munmap(memory, length); }

V4l2Stream::V4l2Stream(const V4l2Device& device) : device_(device) {
  v4l2_requestbuffers request{
      .count = kBuffers, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
  if (!device.ask(VIDIOC_REQBUFS, &request)) fail_to_start(errno);
  for (u32 index = 0; index < request.count; ++index) {
    v4l2_buffer buffer{.index = index, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    if (!device.ask(VIDIOC_QUERYBUF, &buffer)) fail_to_start(errno);
    void* memory = mmap(nullptr, buffer.length, PROT_READ | PROT_WRITE, MAP_SHARED, device.descriptor(),
                        buffer.m.offset);
    if (memory == MAP_FAILED) fail_to_start(errno);
    buffers_.emplace_back(static_cast<u8*>(memory), Unmap{buffer.length});
    if (!device.ask(VIDIOC_QBUF, &buffer)) fail_to_start(errno);
  }
  if (u32 type = V4L2_BUF_TYPE_VIDEO_CAPTURE; !device.ask(VIDIOC_STREAMON, &type)) fail_to_start(errno);
}

V4l2Stream::~V4l2Stream() {
  u32 type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  device_.ask(VIDIOC_STREAMOFF, &type);
}

void V4l2Stream::take(std::chrono::milliseconds wait, const std::function<void(const FilledBuffer&)>& use) {
  constexpr std::string_view kStopped =
      "the camera stopped sending frames; check its cable, or try a smaller size or MJPG";
  pollfd request{.fd = device_.descriptor(), .events = POLLIN};
  if (poll(&request, 1, static_cast<int>(wait.count())) <= 0) return;
  v4l2_buffer buffer{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
  if (!device_.ask(VIDIOC_DQBUF, &buffer)) {
    if (errno != EAGAIN) device_.fail(kStopped);
    // A driver that signals with nothing to give must not make this spin.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return;
  }
  const auto& memory = buffers_.at(buffer.index);
  use({.bytes = {memory.get(), std::min<std::size_t>(buffer.bytesused, memory.get_deleter().length)},
       .flagged = (buffer.flags & V4L2_BUF_FLAG_ERROR) != 0,
       .sequence = buffer.sequence,
       .time = std::chrono::seconds(buffer.timestamp.tv_sec) +
               std::chrono::microseconds(buffer.timestamp.tv_usec)});
  if (!device_.ask(VIDIOC_QBUF, &buffer)) device_.fail(kStopped);
}

void V4l2Stream::fail_to_start(int cause) const {
  if (cause == EBUSY) device_.fail(cause);
  if (cause == ENOSPC)
    device_.fail("its USB bus has no room for this mode; try MJPG, a smaller size or another port");
  device_.fail(
      fmt::format("the driver would not start ({}); try another size or format", describe_errno(cause)));
}

}  // namespace voxscope
