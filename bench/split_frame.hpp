#pragma once

#include "bench/inputs.hpp"
#include "gpu/image/channels.hpp"

namespace voxscope::bench {

/// A colour frame on the device, split.
struct SplitFrame {
  SplitFrame(Device& device, HostImage<Bgr> frame)
      : image(std::move(frame)), input(device), channels(device) {
    input.upload(patterns::frame_of(image));
    input.advance();
    channels.split(input.current(), {});
  }

  HostImage<Bgr> image;
  FrameInput input;
  Channels channels;
};

}  // namespace voxscope::bench
