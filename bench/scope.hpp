#pragma once

#include <cstring>

#include "bench/inputs.hpp"
#include "gpu/device/pinned_memory.hpp"
#include "gpu/pipeline/pipeline.hpp"
#include "gpu/reference/likeness.hpp"

namespace voxscope::bench {

constexpr Size2 kThumbnail{192, 108};

/// A frame's work: segments, and the scene at 1080p in device memory.
inline const Work kFrameWork{.segments = true, .scene_target = {.size = k1080p, .to_host = false}};

struct PinnedFrame {
  template <class Pixel>
  PinnedFrame(const Device& device, const HostImage<Pixel>& image)
      : view(patterns::frame_of(image)), memory(view.pitch * image.size.height, device.is_cuda()) {
    std::memcpy(memory.data(), view.data, memory.size());
    view.data = memory.data();
  }

  FrameView view;
  PinnedMemory memory;
};

/// A pipeline that takes one frame at a time.
struct Scope {
  explicit Scope(Device& device) : pipeline(device) {}

  void show(const PinnedFrame& frame) {
    const FrameSet set{.colour = {frame.view}, .time_s = static_cast<double>(frames) / 30};
    pipeline.show({set, timeline.place({.index = frames++})});
  }
  voxscope::Results next_frame(const PinnedFrame& frame, const Work& work = kFrameWork) {
    show(frame);
    return pipeline.run(work);
  }
  HostImage<Rgba> thumbnail() { return *pipeline.run({.scene_target = {kThumbnail}}).scene_picture.pixels; }

  Pipeline pipeline;
  Timeline timeline;
  i64 frames = 0;
};

inline bool look_alike(const HostImage<Rgba>& a, const HostImage<Rgba>& b) {
  return unlike_share(a, b) < 0.01;
}

}  // namespace voxscope::bench
