#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <memory>
#include <string_view>
#include <type_traits>

namespace voxscope {

/// Clears CUDA's error and throws it as a DeviceError with an explanation and a remedy.
[[noreturn]] void throw_cuda_error(cudaError_t status, std::string_view call, std::string_view stage);

/// Makes every checked call that succeeds fail with this instead, as after a sticky fault. Recovery is tested
/// so, because a real fault can stall OpenGL for every program on the GPU.
inline std::atomic<cudaError_t> injected_fault = cudaSuccess;

inline void check(cudaError_t status, std::string_view call, std::string_view stage = "device") {
  if (status == cudaSuccess) status = injected_fault.load(std::memory_order_relaxed);
  if (status != cudaSuccess) throw_cuda_error(status, call, stage);
}

/// For calls in destructors, which cannot throw. A sticky fault will fail the next checked call too.
inline void discard(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

template <auto kDestroy>
struct CudaDeleter {
  template <class T>
  void operator()(T* handle) const {
    discard(kDestroy(handle));
  }
};

/// Owns a CUDA handle.
template <class Handle, auto kDestroy>
using CudaOwner = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter<kDestroy>>;

using Stream = CudaOwner<cudaStream_t, cudaStreamDestroy>;
using Event = CudaOwner<cudaEvent_t, cudaEventDestroy>;

Stream make_stream();
Event make_event(unsigned flags = cudaEventDefault);
void record(const Event& event, cudaStream_t stream);
/// Between two events that have both happened.
float microseconds_between(const Event& start, const Event& end);

}  // namespace voxscope
