#include "bench/ceiling.hpp"

#include <cmath>
#include <utility>

#include "bench/gpu_timer.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/launch.cuh"

namespace voxscope::bench {
namespace {

struct Traffic {
  const uint4* from;
  uint4* to;
  int reads, writes;
};

template <int kEach>
__global__ void traffic_kernel(const __grid_constant__ Traffic job) {
  const auto index = [](int i) {
    return static_cast<int>((blockIdx.x * kEach + i) * blockDim.x + threadIdx.x);
  };
  uint4 values[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i) values[i] = index(i) < job.reads ? job.from[index(i)] : uint4{};
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    // The input is all zeros, which the compiler cannot know, so no load is left out.
    const uint4 value = values[i];
    if (index(i) < job.writes || (value.x | value.y | value.z | value.w) != 0) job.to[index(i)] = value;
  }
}

}  // namespace

void add_ceiling(Results& results, Device& device, const std::string& name, std::size_t read,
                 std::size_t written) {
  const auto reads = static_cast<int>(read / sizeof(uint4)),
             writes = static_cast<int>(written / sizeof(uint4));
  Buffer<uint4> from(device, {reads}), to(device, {greater(reads, writes)});
  from.clear();
  double least = HUGE_VAL;
  for (const auto& shape :
       {std::pair{1, &traffic_kernel<1>}, {2, &traffic_kernel<2>}, {4, &traffic_kernel<4>}}) {
    for (const int threads : {256, 512, 1024}) {
      least = lesser(
          least, gpu_median_us(results, device, [&] {
            launch(device, kernels::kInspect, shape.second,
                   {.threads = {divide_up(greater(reads, writes), shape.first)}, .block = Size3{threads}},
                   {from.data(), to.data(), reads, writes});
          }));
    }
  }
  results.add({"ceiling/" + name, least, true,
               "reads " + std::to_string(read) + " bytes and writes " + std::to_string(written)});
}

}  // namespace voxscope::bench
