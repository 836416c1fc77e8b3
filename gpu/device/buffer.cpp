#include "gpu/device/buffer.hpp"

#include <fmt/core.h>

#include "gpu/device/clear.hpp"
#include "gpu/device/for_each.hpp"

namespace voxscope {

void clear_memory(Device& device, void* memory, std::size_t bytes) {
  const auto vectors = static_cast<int>(bytes / (ClearVector::kWords * sizeof(u32)));
  for_each(device, kernels::kClear, {vectors}, ClearVector{static_cast<u32*>(memory)}, bytes);
}

void check_same_extent(Size3 to, Size3 from) {
  if (to != from)
    throw Error(fmt::format("cannot copy {} elements into {}", shape_text(from), shape_text(to)));
}

}  // namespace voxscope
