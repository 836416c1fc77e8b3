#include "app/sources/frame_pool.hpp"

#include <cstring>
#include <mutex>
#include <vector>

#include "gpu/device/pinned_memory.hpp"

namespace voxscope {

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
