#include "gpu/device/cuda/services.hpp"

#include "gpu/device/cuda/context.hpp"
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

void fetch_from_gpu(const Transfer& rows) {
  check(cudaMemcpy2D(rows.to, rows.to_pitch, rows.from, rows.from_pitch, rows.row_bytes, rows.rows,
                     cudaMemcpyDeviceToHost),
        "cudaMemcpy2D", "copy");
}

void* context_for_decoder() {
  check(cudaSetDevice(0), "cudaSetDevice", "capture");
  check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "cudaSetDeviceFlags", "capture");
  waits_asleep = true;
  // FFmpeg would take the primary context by itself only if the runtime had not set its flags.
  void* context = current_context();
  if (context == nullptr) throw Error("the driver gives no CUDA context");
  return context;
}

void wait_for_decoder() {
  const Event done = make_event(cudaEventDisableTiming | cudaEventBlockingSync);
  record(done, cudaStreamLegacy);
  check(cudaEventSynchronize(done.get()), "cudaEventSynchronize", "capture");
}

}  // namespace voxscope
