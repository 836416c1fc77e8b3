#pragma once

#include <span>
#include <vector>

#include "core/settings/launch_shape.hpp"
#include "gpu/device/device.hpp"
#include "gpu/oct/line_steps.hpp"

namespace voxscope::kernels {
inline const NamedKernel kOct{"oct", "oct", kLine, kOneLine};
}  // namespace voxscope::kernels

namespace voxscope::oct {

/// Enqueues the fused kernel. `bytes` is the least that it reads and writes.
void reconstruct_on_gpu(Device& device, const Job& job, std::size_t bytes);
void reconstruct_on_cpu(Device& device, const Job& job);

/// The FFT of one line of host values.
std::vector<Factor> transformed(std::span<const Factor> line, std::span<const Factor> twiddles);

}  // namespace voxscope::oct
