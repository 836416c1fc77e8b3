#include "gpu/device/launch.cuh"
#include "gpu/networks/gpu_threads.hpp"
#include "gpu/networks/layers.hpp"

namespace voxscope {
namespace {

/// Threads past the last have no pixels to store, but stay for their warp's shuffles.
template <bool kPointwise>
__global__ void convolve_kernel(const __grid_constant__ LayerStep step) {
  const Vec3i at = thread_position();
  if ((at.x & ~31) >= step.threads) return;
  ConvolvingThread<kPointwise> thread{step, at.y, at.x};
  thread.sum_terms();
  for (int distance = thread.lanes / 2; distance > 0; distance /= 2) {
    VOXSCOPE_UNROLL
    for (ChannelQuad& sum : thread.sums) {
      VOXSCOPE_UNROLL
      for (float& value : sum.values) value += __shfl_xor_sync(kWholeWarp, value, distance);
    }
  }
  thread.store();
}

}  // namespace

void run_layer_on_gpu(Device& device, const Kernel& kernel, const LayerStep& step, int count) {
  const Size3 threads{step.threads, count};
  const std::size_t bytes = sizeof(float) * count * (step.in.shape.values() + step.out.shape.values());
  if (step.kind == LayerKind::Convolution) {
    launch(device, kernel, step.window.size == 1 ? convolve_kernel<true> : convolve_kernel<false>,
           {.threads = threads, .bytes = bytes}, step);
  } else if (step.kind == LayerKind::Depthwise) {
    with_depthwise_window(step.window, [&]<int kSize, int kStride>() {
      EachOnGpu<FilterChannels<kSize, kStride>>::run(device, kernel, threads, {step}, bytes);
    });
  } else {
    EachOnGpu<ResampleChannels>::run(device, kernel, threads, {step}, bytes);
  }
}

}  // namespace voxscope
