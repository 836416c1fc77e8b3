#include "gpu/image/frame_input.hpp"

#include <fmt/core.h>

namespace voxscope {

void FrameInput::upload(const FrameView& frame) {
  check_frame_size(frame.size.width, frame.size.height, "the input");
  if (frame.pitch < frame.row_bytes()) {
    throw Error(
        fmt::format("a stride of {} bytes cannot hold a row of {} bytes", frame.pitch, frame.row_bytes()));
  }
  // Rows are padded in whole pixels, since the split reads whole spans.
  const int padded_row = round_up(frame.size.width, 32) * bytes_per_pixel(frame.format);
  uploaded_ = false;
  if (next_.buffer.resize(Size2{padded_row, frame.size.height})) {
    next_.buffer.clear();
    device_.synchronise();
  }
  const Size2 bytes{static_cast<int>(frame.row_bytes()), frame.size.height};
  copy_ahead(device_, next_.buffer.view().crop(whole(bytes)), {frame.data, extent_of(bytes), frame.pitch});
  next_.frame = {next_.buffer.view(), frame.size, frame.format};
  uploaded_ = true;
}

void FrameInput::advance() {
  if (!std::exchange(uploaded_, false)) throw Error("no frame has been uploaded to advance to");
  device_.await_transfer();
  std::swap(current_, next_);
}

const DeviceFrame& FrameInput::current() const {
  if (current_.frame.size.empty()) throw Error("there is no frame to work on yet");
  return current_.frame;
}

}  // namespace voxscope
