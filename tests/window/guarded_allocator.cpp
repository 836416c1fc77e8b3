#include "tests/window/guarded_allocator.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstdlib>

namespace voxscope::test {
namespace {

constexpr std::size_t kGuard = 64;
constexpr std::byte kFence{0xa5}, kFreed{0xdd};

bool guards_hold(const std::byte* block, std::size_t size) {
  return std::count(block - kGuard, block, kFence) +
             std::count(block + size, block + size + kGuard, kFence) ==
         2 * kGuard;
}

}  // namespace

GuardedAllocator::GuardedAllocator() {
  ImGui::SetAllocatorFunctions(
      [](std::size_t size, void* self) { return static_cast<GuardedAllocator*>(self)->allocate(size); },
      [](void* block, void* self) { static_cast<GuardedAllocator*>(self)->release(block); }, this);
}

GuardedAllocator::~GuardedAllocator() {
  ImGui::SetAllocatorFunctions([](std::size_t size, void*) { return std::malloc(size); },
                               [](void* block, void*) { std::free(block); });
}

bool GuardedAllocator::is_intact() const {
  return freed_intact_ &&
         std::ranges::all_of(sizes_, [](const auto& live) { return guards_hold(live.first, live.second); });
}

void* GuardedAllocator::allocate(std::size_t size) {
  auto* start = new std::byte[size + 2 * kGuard];
  std::fill_n(start, size + 2 * kGuard, kFence);
  sizes_[start + kGuard] = size;
  return start + kGuard;
}

void GuardedAllocator::release(void* block) {
  if (block == nullptr) return;
  const auto live = sizes_.extract(static_cast<std::byte*>(block));
  freed_intact_ = freed_intact_ && !live.empty() && guards_hold(live.key(), live.mapped());
  if (live.empty()) return;
  std::fill_n(live.key(), live.mapped(), kFreed);  // So that a dangling pointer reads nonsense.
  delete[] (live.key() - kGuard);
}

}  // namespace voxscope::test
