// What a build without CUDA, or the CPU backend, answers in CUDA's place.

#include "gpu/device/cuda/services.hpp"
#include "gpu/device/nvidia_hardware.hpp"

namespace voxscope {

#if !VOXSCOPE_HAS_CUDA
std::unique_ptr<Device> make_cuda_device() {
  throw DeviceError(
      DeviceError::Kind::Refused,
      {.stage = "device",
       .explanation = has_nvidia_hardware() ? "this build has no CUDA backend: " VOXSCOPE_WHY_NO_CUDA
                                            : "this machine has no NVIDIA GPU"});
}
#endif

std::unique_ptr<SharedGlBuffer> share_gl_buffer(Device& device, unsigned buffer) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return share_with_cuda(device, buffer);
  }
  throw DeviceError(DeviceError::Kind::Refused, {.severity = Severity::Note,
                                                 .stage = "present",
                                                 .explanation = "the CPU backend draws in host memory"});
}

}  // namespace voxscope
