#include "gpu/frame/uploads.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxscope {

HostView<const std::byte> rows_for(const Device& device, const FrameView& frame) {
  if (frame.on_gpu && !device.is_cuda())
    throw Error("the frame is in the GPU's memory and the work has moved to the CPU; give the frame again");
  return {frame.data, {static_cast<int>(frame.row_bytes()), frame.size.height}, frame.pitch};
}

DeviceFrame Uploads::upload(const FrameView& frame, Buffer<std::byte>& buffer) {
  check_frame_size(frame.size.width, frame.size.height, "the input");
  if (frame.pitch < frame.row_bytes()) {
    throw Error(
        fmt::format("a stride of {} bytes cannot hold a row of {} bytes", frame.pitch, frame.row_bytes()));
  }
  const DeviceView<std::byte> rows = resize_for_frame(device_, buffer, frame.size, frame.format);
  copy_ahead(device_, rows, rows_for(device_, frame));
  return {buffer.view(), frame.size, frame.format};
}

DeviceFrameSet Uploads::on_device(const FrameSet& frames, const Moment& moment) {
  auto slot = std::ranges::find(slots_, moment.stamp, &Slot::stamp);
  if (slot != slots_.end()) return slot->frames;
  slot = std::ranges::find_if(slots_, [&](const Slot& other) { return other.stamp < moment.unfinished; });
  if (slot == slots_.end())
    slot = slots_.insert(
        slot, {Buffer<std::byte>(device_), Buffer<std::byte>(device_), Buffer<std::byte>(device_)});

  slot->stamp = 0;
  slot->frames = {upload(frames.colour.view, slot->colour)};
  if (frames.depth) slot->frames.depth = upload(frames.depth.view, slot->depth);
  if (frames.right) slot->frames.right = upload(frames.right.view, slot->right);
  device_.await_transfer();
  slot->stamp = moment.stamp;
  return slot->frames;
}

}  // namespace voxscope
