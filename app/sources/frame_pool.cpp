#include "app/sources/frame_pool.hpp"

#include <cstring>
#include <mutex>
#include <vector>

#include "core/base/error.hpp"
#include "gpu/device/pinned_memory.hpp"

namespace voxscope {

FrameSet frame_set_of(const FrameHandle& frame, const FileSettings& settings) {
  FrameSet set{{frame->view, frame}, {frame->epoch, frame->index},
               frame->time_s,        frame->depth,
               frame->right,         frame->depth_scale,
               frame->camera,        frame->clock_s,
               frame->provenance,    frame->captured};
  if (settings.stereo == StereoLayout::Off && !settings.swap_eyes) set.people = frame->people;
  set.masks = frame->masks;
  if (set.masks && settings.swap_eyes)
    throw Error("--masks are of the first eye, which --swap-eyes makes the second; give the left eye first");
  if (settings.stereo != StereoLayout::Off) {
    if (set.depth || set.right)
      throw Error("--stereo takes both eyes from one frame, and this source has a second image already");
    FrameView& left = set.colour.view;
    const bool is_beside = settings.stereo == StereoLayout::SideBySide;
    int& side = is_beside ? left.size.width : left.size.height;
    const std::size_t skipped = divide_up(side, 2);
    side /= 2;
    set.right = set.colour;
    set.right.view.data += skipped * (is_beside ? bytes_per_pixel(left.format) : left.pitch);
    if (set.masks.view.size == frame->view.size) set.masks.view.size = left.size;
  }
  if (settings.swap_eyes && set.right) std::swap(set.colour, set.right);
  return set;
}

/// The memory of the slots that nobody holds. Frames share it, so that they can outlive the pool.
struct FramePool::Shelf {
  std::mutex mutex;
  std::vector<PinnedMemory> spare;

  /// Spares of another size are left from earlier frames, and are freed on the way.
  PinnedMemory take(std::size_t bytes, bool pin) {
    while (true) {
      PinnedMemory memory;
      {
        const std::lock_guard lock(mutex);
        if (spare.empty()) break;
        memory = std::move(spare.back());
        spare.pop_back();
      }
      if (memory.size() >= bytes && memory.size() / 2 <= bytes) return memory;
    }
    return {bytes, pin};
  }
};

FramePool::FramePool(bool pin) : shelf_(std::make_shared<Shelf>()), pin_(pin) {}

Slot FramePool::acquire(Size2 size, PixelFormat format) {
  struct Lease {
    Frame frame;
    PinnedMemory memory;
    std::shared_ptr<Shelf> shelf;

    ~Lease() {
      const std::lock_guard lock(shelf->mutex);
      shelf->spare.push_back(std::move(memory));
    }
  };
  // Vectorised converters may write a little past the last row.
  constexpr std::size_t kSlack = 4096;

  const auto lease = std::make_shared<Lease>();
  lease->shelf = shelf_;
  lease->memory = shelf_->take(size.area() * bytes_per_pixel(format) + kSlack, pin_);
  FrameView& view = lease->frame.view;
  view = {.data = lease->memory.data(), .size = size, .format = format};
  view.pitch = view.row_bytes();
  return {{lease, &lease->frame}, lease->memory.data()};
}

Slot FramePool::copy_of(const FrameView& view) {
  Slot slot = acquire(view.size, view.format);
  for (int y = 0; y < view.size.height; ++y)
    std::memcpy(slot.row<std::byte>(y), view.data + y * view.pitch, view.row_bytes());
  return slot;
}

}  // namespace voxscope
