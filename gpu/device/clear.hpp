#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/device/intrinsics.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kClear{"clear", "clear", kLine};
}  // namespace kernels

struct ClearVector {
  static constexpr int kWords = 4;
  u32* words;

  VOXSCOPE_HD void operator()(int index) const {
    Pack<u32, kWords>{}.store(words + static_cast<std::size_t>(index) * kWords);
  }
};

}  // namespace voxscope
