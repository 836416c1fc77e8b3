#pragma once

#include <cstddef>
#include <map>

namespace voxscope::test {

/// While it lives, each block that ImGui allocates lies between two guards. AddressSanitizer cannot do this
/// job, since the distribution's ImGui is not built with it. It must outlive the ImGui context.
class GuardedAllocator {
 public:
  GuardedAllocator();
  ~GuardedAllocator();
  GuardedAllocator(const GuardedAllocator&) = delete;
  GuardedAllocator& operator=(const GuardedAllocator&) = delete;

  /// Whether every guard is untouched, including those of the blocks freed so far.
  bool is_intact() const;

 private:
  void* allocate(std::size_t size);
  void release(void* block);

  std::map<std::byte*, std::size_t> sizes_;
  bool freed_intact_ = true;
};

}  // namespace voxscope::test
