#include "gpu/device/pinned_memory.hpp"

#include <new>
#include <utility>

#include "gpu/device/cuda/services.hpp"

namespace voxscope {

/// Whole pages, because the driver refuses to register a page twice.
constexpr std::size_t kPage = 4096;

PinnedMemory::PinnedMemory(std::size_t bytes, bool pin)
    : data_(static_cast<std::byte*>(::operator new(round_up(bytes, kPage), std::align_val_t{kPage}))),
      size_(bytes) {
  if constexpr (kHasCuda) pinned_ = pin && pin_memory(data_, round_up(bytes, kPage));
}

PinnedMemory::~PinnedMemory() {
  if constexpr (kHasCuda) {
    if (pinned_) unpin_memory(data_);
  }
  ::operator delete(data_, std::align_val_t{kPage});
}

PinnedMemory::PinnedMemory(PinnedMemory&& other) noexcept { *this = std::move(other); }

PinnedMemory& PinnedMemory::operator=(PinnedMemory&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(pinned_, other.pinned_);
  return *this;
}

}  // namespace voxscope
