#pragma once

#include "gpu/segment/components.hpp"
#include "gpu/segment/foreground/evidence.hpp"
#include "gpu/segment/foreground/face_search.hpp"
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
  FaceSearch search;
  bool recorded = false;  ///< Its scene began as the recording.
};

/// Runs the mode's kernels in order. It keeps nothing from frame to frame but the recording.
class FigureFinder {
 public:
  explicit FigureFinder(Device& device) : device_(device) {}

  /// Keeps a frame as the empty scene.
  void record(Planes<const u8> frame);
  /// Enqueues writing `mask` and `state`. `before` is null at a start, which begins from the recording if
  /// there is one and the frame resembles it.
  void find(Planes<const u8> frame, const FaceFinder& find_faces, bool has_recording, const State* before,
            State& state, DeviceView<u8> mask);

 private:
  void shrink(Planes<const u8> frame, Buffer<Triple>& colours);
  void make_room(State& state, Size2 frame);
  void start(State& state, bool recorded);
  void compare_with_scene(const State& before, State& state);
  void cut(const State& before, State& state);
  void keep_pieces(State& state, bool recorded);

  Device& device_;
  int side_ = 1;  ///< Of a cell, in pixels.
  Size2 cells_;
  Buffer<Triple> recording_{device_};
  State start_{device_};  ///< Stands for the frame before a start.
  Buffer<Triple> colours_{device_}, tones_{device_}, expected_{device_}, looks_{device_};
  Buffer<u32> median_bins_{device_, {3 * kMedianBins}}, palette_{device_, {Palette::kCounts}};
  Buffer<u8> grey_{device_}, keys_{device_};
  Buffer<Verdict> verdicts_{device_, {kMostFaces}};
  Buffer<std::int16_t> costs_{device_}, spare_cut_{device_};
  Components components_{device_};
  Buffer<Piece> pieces_{device_};
  Buffer<Zone> zones_{device_};
};

}  // namespace voxscope::foreground
