#pragma once

#include <chrono>
#include <memory>

#include "core/frames/frame_set.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// When a frame is by its video's own timestamps, whatever rate the user gave.
struct FileTime {
  double start_s, since_start_s;
  bool is_broadcast;  ///< MPEG-TS and the like, whose clock starts anywhere.
};

/// A frame in a slot of a FramePool. Its rows are packed: the pitch is one row's bytes.
struct Frame {
  FrameView view;
  i64 index = 0;      ///< From 0. Dropped frames leave gaps.
  double time_s = 0;  ///< From the first frame. A source with no rate counts 30 frames a second.
  std::chrono::steady_clock::time_point captured;
  Stamp epoch = 0;  ///< Capture starts a new one at each seek, loop or reconnection, but not at a step back.
  std::optional<FileTime> file_time;
  // As in a FrameSet.
  Image depth, right, masks;
  float depth_scale = 0;
  std::shared_ptr<const CameraModel> camera;
  std::optional<double> clock_s;
  std::shared_ptr<const Provenance> provenance;
  std::shared_ptr<const KnownPeople> people;
};

/// Keeps the frame's slot from reuse, so hold it until the upload has completed. Any thread may release
/// it, and it may outlive its pool.
using FrameHandle = std::shared_ptr<const Frame>;

/// Cuts the eyes apart and exchanges them, as `settings` say.
FrameSet frame_set_of(const FrameHandle& frame, const FileSettings& settings = {});

/// A frame that is still being filled.
struct Slot {
  std::shared_ptr<Frame> frame;
  std::byte* pixels = nullptr;  ///< What `frame->view.data` points to.

  template <class T>
  T* row(int y) const {
    return reinterpret_cast<T*>(pixels + y * frame->view.pitch);
  }
};

/// A ring of frame slots. It grows to the number of frames held at once, and then allocates no more.
class FramePool {
 public:
  /// With `pin`, slots are registered with the CUDA driver, so that uploads overlap compute.
  explicit FramePool(bool pin = false);

  Slot acquire(Size2 size, PixelFormat format);
  Slot copy_of(const FrameView& view);

 private:
  struct Shelf;
  std::shared_ptr<Shelf> shelf_;
  bool pin_;
};

}  // namespace voxscope
