#pragma once

#include "gpu/device/launch.cuh"
#include "gpu/segment/ranks.hpp"

namespace voxscope {

struct Prefix {
  u32 before, total;
};

/// The sum of the values of the earlier threads in a block of Ranks::kGroupWords, and of all.
__device__ __forceinline__ Prefix block_prefix(u32 value) {
  constexpr int kWarps = Ranks::kGroupWords / 32;
  __shared__ u32 warp_totals[kWarps];
  const int lane = thread_rank() % 32;
  const int warp = thread_rank() / 32;
  u32 through = value;
  for (int step = 1; step < 32; step *= 2) {
    const u32 earlier = __shfl_up_sync(kWholeWarp, through, step);
    if (lane >= step) through += earlier;
  }
  if (lane == 31) warp_totals[warp] = through;
  __syncthreads();
  Prefix prefix{through - value, 0};
  for (int other = 0; other < kWarps; ++other) {
    if (other < warp) prefix.before += warp_totals[other];
    prefix.total += warp_totals[other];
  }
  __syncthreads();
  return prefix;
}

template <class Chooser>
struct RankArguments {
  u32 words;
  Chooser chooser;
  Ranks ranks;
  u32* finished_groups;
};

/// The last block to finish sums the groups, which saves a launch.
template <class Chooser>
__global__ void rank_kernel(const __grid_constant__ RankArguments<Chooser> job) {
  const auto word = static_cast<u32>(thread_position().x);
  const u32 chosen = word < job.words ? job.chooser(word) : 0;
  const Prefix own = block_prefix(count_bits(chosen));
  if (word < job.words) job.ranks.words[word] = {chosen, own.before};

  bool is_last = false;
  if (threadIdx.x == 0) {
    job.ranks.groups[blockIdx.x] = own.total;
    __threadfence();
    is_last = atomicInc(job.finished_groups, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  if (__syncthreads_or(is_last ? 1 : 0) == 0) return;

  const u32 share = divide_up<u32>(gridDim.x, Ranks::kGroupWords);
  const u32 first = threadIdx.x * share;
  const u32 end = lesser(first + share, gridDim.x);
  const u32 leading = first < end ? __ldcg(job.ranks.groups + first) : 0;
  u32 sum = leading;
  for (u32 group = first + 1; group < end; ++group) sum += __ldcg(job.ranks.groups + group);
  Prefix all = block_prefix(sum);
  for (u32 group = first; group < end; ++group) {
    const u32 count = group == first ? leading : __ldcg(job.ranks.groups + group);
    job.ranks.groups[group] = all.before;
    all.before += count;
  }
  if (threadIdx.x == 0) *job.ranks.total = *job.ranks.host_total = all.total;
}

template <class Chooser>
void RankOnGpu<Chooser>::run(Device& device, const Kernel& kernel, int words, const Chooser& chooser,
                             Ranks ranks, u32* finished_groups) {
  static_assert(kernels::kLine.x == Ranks::kGroupWords);
  launch(device, kernel, rank_kernel<Chooser>, {.threads = {words}},
         {static_cast<u32>(words), chooser, ranks, finished_groups});
}

}  // namespace voxscope
