#pragma once

#include <type_traits>

#include "gpu/device/cuda/cuda_device.hpp"
#include "gpu/device/for_each.hpp"

namespace voxscope {

/// This thread's position in a grid of one, two or three dimensions.
__device__ __forceinline__ Vec3i thread_position() {
  return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
          static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y),
          static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z)};
}

/// This thread's number in its block, and how many there are.
__device__ __forceinline__ int thread_rank() {
  return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}
__device__ __forceinline__ int block_threads() {
  return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
}

constexpr u32 kWholeWarp = 0xFFFFFFFFU;

/// The least of a whole warp's values, for each of its threads.
__device__ __forceinline__ u32 warp_min(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kWholeWarp, value);
#else
  for (int step = 16; step > 0; step /= 2) value = lesser(value, __shfl_xor_sync(kWholeWarp, value, step));
  return value;
#endif
}

/// The shape that `function` will launch with, for work whose layout depends on it.
template <class Arguments>
Size3 block_of(Device& device, const Kernel& kernel, void (*function)(Arguments)) {
  return as_cuda(device).block_of(kernel, reinterpret_cast<const void*>(function));
}

/// The one way that kernels launch: rounds the grid up, validates the shape, checks, times and marks.
template <class Arguments>
void launch(Device& device, const Kernel& kernel, void (*function)(Arguments), const LaunchWork& work,
            const std::type_identity_t<Arguments>& arguments) {
  static_assert(std::is_trivially_copyable_v<Arguments>);
  as_cuda(device).enqueue(kernel, reinterpret_cast<const void*>(function), work,
                          std::as_bytes(std::span(&arguments, 1)));
}

template <class Body>
struct EachArguments {
  Size3 extent;
  Body body;
};

template <class Body>
__global__ void each_kernel(const __grid_constant__ EachArguments<Body> each) {
  const Vec3i at = thread_position();
  if (each.extent.contains(at)) call_at(each.body, at.x, at.y, at.z);
}

/// The same in 64 registers, which is what the largest block leaves a thread.
template <class Body>
__global__ void __launch_bounds__(1024, 1) lean_kernel(const __grid_constant__ EachArguments<Body> each) {
  const Vec3i at = thread_position();
  if (each.extent.contains(at)) call_at(each.body, at.x, at.y, at.z);
}

/// A body declares `kIsLean` if it gains more from a higher occupancy than it loses by spilling registers.
template <class Body>
void EachOnGpu<Body>::run(Device& device, const Kernel& kernel, Size3 extent, const Body& body,
                          std::size_t bytes) {
  if constexpr (requires { Body::kIsLean; }) {
    launch(device, kernel, lean_kernel<Body>, {.threads = extent, .bytes = bytes}, {extent, body});
  } else {
    launch(device, kernel, each_kernel<Body>, {.threads = extent, .bytes = bytes}, {extent, body});
  }
}

}  // namespace voxscope
