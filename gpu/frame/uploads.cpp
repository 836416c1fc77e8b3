#include "gpu/frame/uploads.hpp"
#include "gpu/image/host_copy.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxscope {

DeviceFrame Uploads::upload(const FrameView& frame, Buffer<std::byte>& buffer) {
  check_frame_size(frame.size.width, frame.size.height, "the input");
  if (frame.pitch < frame.row_bytes()) {
    throw Error(
        fmt::format("a stride of {} bytes cannot hold a row of {} bytes", frame.pitch, frame.row_bytes()));
  }
  if (frame.on_gpu && !device_.is_cuda()) return upload(on_host({frame}).view, buffer);
  // YUV takes the room of grey rows as long as its own.
  const auto row_bytes = static_cast<int>(frame.row_bytes());
  const int height = frame.size.height;
  const DeviceView<std::byte> rows =
      frame.packing == YuvPacking::None
          ? resize_for_frame(device_, buffer, frame.size, frame.format)
          : resize_for_frame(device_, buffer, {row_bytes, height + frame.chroma_rows()}, PixelFormat::Grey8);
  const auto send = [&](const std::byte* from, int top, int count) {
    if (count > 0)
      copy_ahead(device_, rows.crop({0, top, row_bytes, count}), {from, {row_bytes, count}, frame.pitch});
  };
  send(frame.data, 0, height);
  send(frame.chroma, height, frame.chroma_rows());
  return {buffer.view(), frame.size, frame.format, frame.packing, frame.matrix};
}

DeviceFrameSet Uploads::on_device(const FrameSet& frames, const Moment& moment) {
  auto slot = std::ranges::find(slots_, moment.stamp, &Slot::stamp);
  if (slot != slots_.end()) return slot->frames;
  slot = std::ranges::find_if(slots_, [&](const Slot& other) { return other.stamp < moment.unfinished; });
  if (slot == slots_.end()) slot = slots_.emplace(slot, device_);

  slot->stamp = 0;
  slot->frames = {upload(frames.colour.view, slot->colour)};
  if (frames.depth) slot->frames.depth = upload(frames.depth.view, slot->depth);
  if (frames.right) slot->frames.right = upload(frames.right.view, slot->right);
  if (frames.masks) slot->frames.masks = upload(frames.masks.view, slot->masks);
  device_.await_transfer();
  slot->stamp = moment.stamp;
  return slot->frames;
}

}  // namespace voxscope
