#pragma once

#include <cstddef>

namespace voxscope {

/// Ordinary page-aligned memory that can be pinned for fast copies. Being ordinary, it outlives a
/// device fault and serves the CPU backend too.
class PinnedMemory {
 public:
  PinnedMemory() = default;
  /// With `pin`, registers the memory with the CUDA driver. If that is refused it stays pageable,
  /// which only makes copies slower. Any thread may do this.
  PinnedMemory(std::size_t bytes, bool pin);
  ~PinnedMemory();
  PinnedMemory(PinnedMemory&& other) noexcept;
  PinnedMemory& operator=(PinnedMemory&& other) noexcept;

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  bool pinned_ = false;
};

}  // namespace voxscope
