#include "gpu/device/device.hpp"

#include <fmt/core.h>

namespace voxscope {

constexpr u8 kPoison = 0xCD;

FrameReport Device::report() const {
  FrameReport result = launches_.report();
  result.device_bytes = bytes_held_;
  return result;
}

void* Device::allocate(std::size_t bytes, Residence residence) {
  const bool counted = residence == Residence::Device;
  void* memory = counted && bytes_held_ + bytes > byte_limit_ ? nullptr : take_memory(bytes, residence);
  if (memory == nullptr) {
    throw DeviceError(
        DeviceError::Kind::OutOfMemory,
        {.stage = "memory",
         .call = is_cuda() ? "cudaMalloc" : "malloc",
         .name = is_cuda() ? "cudaErrorMemoryAllocation" : "",
         .explanation = fmt::format("out of memory: {} MiB more do not fit beside the {} MiB in use",
                                    divide_up<std::size_t>(bytes, 1 << 20), bytes_held_ >> 20),
         .remedy = "use a smaller input, or close other programs"});
  }
  ++allocations_;
  if (counted) bytes_held_ += bytes;
  if (counted && poison_) set_rows(memory, bytes, bytes, 1, kPoison);
  return memory;
}

void Device::release(void* memory, std::size_t bytes, Residence residence) noexcept {
  return_memory(memory, residence);
  if (residence == Residence::Device) bytes_held_ -= bytes;
}

}  // namespace voxscope
