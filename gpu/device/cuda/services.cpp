#include "gpu/device/cuda/services.hpp"

#include "gpu/device/cuda/cuda_device.hpp"

namespace voxscope {

bool pin_memory(void* memory, std::size_t bytes) {
  const cudaError_t status = cudaHostRegister(memory, bytes, cudaHostRegisterPortable);
  discard(status);
  return status == cudaSuccess;
}

void unpin_memory(void* memory) noexcept { discard(cudaHostUnregister(memory)); }

u64 create_texture(const void* texels, Size2 size, std::size_t pitch, int channels, int bits) {
  const int others = channels == 4 ? bits : 0;
  cudaResourceDesc resource{.resType = cudaResourceTypePitch2D};
  resource.res.pitch2D = {const_cast<void*>(texels),
                          cudaCreateChannelDesc(bits, others, others, others, cudaChannelFormatKindUnsigned),
                          static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), pitch};
  const cudaTextureDesc sampling{.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                                 .filterMode = cudaFilterModeLinear,
                                 .readMode = cudaReadModeNormalizedFloat};
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), "cudaCreateTextureObject",
        "memory");
  return texture;
}

void destroy_texture(Device& device, u64 texture) noexcept {
  as_cuda(device).drain();
  discard(cudaDestroyTextureObject(texture));
}

}  // namespace voxscope
