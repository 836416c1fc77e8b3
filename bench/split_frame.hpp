#pragma once

#include "bench/inputs.hpp"
#include "gpu/frame/uploads.hpp"
#include "gpu/image/channels.hpp"

namespace voxscope::bench {

/// A frame on the device, split.
template <class Pixel>
struct SplitFrameOf {
  SplitFrameOf(Device& device, HostImage<Pixel> frame)
      : image(std::move(frame)), uploads(device), channels(device) {
    const Input input = patterns::input_of(image);
    uploaded = uploads.on_device(input.frames, input.moment).colour;
    channels.split(uploaded, {});
  }

  HostImage<Pixel> image;
  Uploads uploads;
  DeviceFrame uploaded;
  Channels channels;
};
using SplitFrame = SplitFrameOf<Bgr>;

}  // namespace voxscope::bench
