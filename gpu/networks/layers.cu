#include "gpu/device/launch.cuh"
#include "gpu/networks/gpu_threads.hpp"
#include "gpu/networks/layers.hpp"

namespace voxscope {
namespace {

// Both kernels ask for only one resident block. Otherwise the compiler saves registers by waiting for each
// load before it starts the next.

/// Adds what the lane at `distance` gives to what this one keeps.
__device__ __forceinline__ ChannelQuad add_from_lane(ChannelQuad kept, ChannelQuad given, int distance) {
  VOXSCOPE_UNROLL
  for (int i = 0; i < 4; ++i) kept.values[i] += __shfl_xor_sync(kWholeWarp, given[i], distance);
  return kept;
}

/// Threads past the last have no pixels to store, but stay for their warp's shuffles.
template <bool kPointwise, int kRounds>
__global__ void __launch_bounds__(kMostLayerThreads, 1)
    convolve_kernel(const __grid_constant__ LayerStep step) {
  const Vec3i at = thread_position();
  if ((at.x & ~31) >= step.threads) return;
  ConvolvingThread<kPointwise, kRounds> thread{step, at.y, at.x};
  thread.sum_terms();
  // The first exchanges also halve the pixels that a lane has.
  ChannelQuad* sums = thread.sums;
  VOXSCOPE_UNROLL
  for (int half = kConvolvedPixels / 2; half > 0; half /= 2) {
    const bool upper = (at.x & half) != 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < half; ++i) {
      const ChannelQuad low = sums[i], high = sums[i + half];
      sums[i] = add_from_lane(upper ? ChannelQuad(high) : ChannelQuad(low),
                              upper ? ChannelQuad(low) : ChannelQuad(high), half);
    }
  }
  for (int distance = kConvolvedPixels; distance < thread.lanes; distance *= 2)
    sums[0] = add_from_lane(sums[0], sums[0], distance);
  thread.store(sums[0]);
}

template <class Body>
__global__ void __launch_bounds__(kMostLayerThreads, 1) channels_kernel(const __grid_constant__ Body body) {
  const Vec3i at = thread_position();
  if (at.x < body.step.threads) body(at.x, at.y);
}

}  // namespace

void run_layer_on_gpu(Device& device, const Kernel& kernel, const LayerStep& step, int count) {
  const LaunchWork work{.threads = {step.threads, count},
                        .bytes = sizeof(float) * count * (step.in.shape.values() + step.out.shape.values())};
  if (step.kind == LayerKind::Convolution) {
    with_convolving_thread(step, [&]<bool kPointwise, int kRounds>() {
      launch(device, kernel, convolve_kernel<kPointwise, kRounds>, work, step);
    });
  } else if (step.kind == LayerKind::Depthwise) {
    with_depthwise_window(step.window, [&]<int kSize, int kStride>() {
      launch(device, kernel, channels_kernel<FilterChannels<kSize, kStride>>, work, {step});
    });
  } else {
    launch(device, kernel, channels_kernel<ResampleChannels>, work, {step});
  }
}

}  // namespace voxscope
