#pragma once

#include "gpu/image/plane_buffers.hpp"
#include "gpu/segment/components.hpp"
#include "gpu/segment/foreground/pieces.hpp"

namespace voxscope::foreground {

/// All that one frame leaves for the next.
struct State {
  explicit State(Device& device) : memory(device), lighting(device, {1}), cut(device), votes(device) {}
  std::size_t bytes() const {
    return memory.extent().count() * sizeof(Memory) + cut.extent().count() * sizeof(std::int16_t) +
           votes.extent().count();
  }

  Buffer<Memory> memory;
  Buffer<Lighting> lighting;
  Buffer<std::int16_t> cut;
  Buffer<u8> votes;
  double time_s = 0;
  bool recorded = false;  ///< Its scene began as the recording.
};

/// What the scene begins as.
enum class Recording {
  None,      ///< The first frame.
  IfAlike,   ///< The recording, unless the frame shows another room.
  Insisted,  ///< The recording.
};

/// Runs the mode's kernels in order. It keeps nothing from frame to frame but the recording.
class ObjectCutter {
 public:
  explicit ObjectCutter(Device& device) : device_(device) {}

  /// Keeps a frame as the empty scene.
  void record(Planes<const u8> frame);
  /// Enqueues writing `mask` and the rest of `state`, whose time must be set. `before` is null at a start.
  /// `people` is not 0 on a person's pixels, and may be without data.
  void find(Planes<const u8> frame, DeviceView<const u8> people, Recording recording, const State* before,
            State& state, DeviceView<u8> mask);

 private:
  void shrink(Planes<const u8> frame, Vec2i shift, Buffer<Triple>& colours);
  void make_room(State& state, Size2 frame);
  /// From a pixel of the frame to the same place in the recording. Waits for its answer.
  Vec2i shift_of_recording(Planes<const u8> frame);
  void start(Planes<const u8> frame, Recording recording, State& state);
  void compare_with_scene(const State& before, State& state);
  void cut(const State& before, State& state);
  void key_sides(const State& state);
  void keep_pieces(State& state);

  Device& device_;
  int side_ = 1;  ///< Of a cell, in pixels.
  Size2 cells_;
  PlaneBuffers<u8> recording_{device_};
  State start_{device_};  ///< Stands for the frame before a start.
  Buffer<Triple> colours_{device_}, tones_{device_}, expected_{device_};
  Buffer<u32> median_bins_{device_, {3 * kMedianBins}};
  Buffer<u8> covered_{device_}, keys_{device_};
  Buffer<std::int16_t> costs_{device_}, spare_cut_{device_};
  Components components_{device_};
  Buffer<Patch> patches_{device_};
  Buffer<Piece> pieces_{device_};
  Buffer<Zone> zones_{device_};
};

}  // namespace voxscope::foreground
