#pragma once

#include <list>

#include "core/frames/frame_set.hpp"
#include "gpu/image/device_frame.hpp"

namespace voxscope {

struct DeviceFrameSet {
  DeviceFrame colour, depth, right, masks;
};

/// Device memory for each frame in flight, so that one uploads while earlier ones are worked on.
class Uploads {
 public:
  explicit Uploads(Device& device) : device_(device) {}

  /// Starts the upload unless the frame is here already. Work enqueued from now on waits for it.
  DeviceFrameSet on_device(const FrameSet& frames, const Moment& moment);

 private:
  struct Slot {
    explicit Slot(Device& device) : colour(device), depth(device), right(device), masks(device) {}

    Buffer<std::byte> colour, depth, right, masks;
    DeviceFrameSet frames;
    Stamp stamp = 0;
  };

  DeviceFrame upload(const FrameView& frame, Buffer<std::byte>& buffer);

  Device& device_;
  std::list<Slot> slots_;
};

}  // namespace voxscope
