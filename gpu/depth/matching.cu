#include "gpu/depth/matching.hpp"
#include "gpu/device/launch.cuh"

namespace voxscope {
namespace {

// A warp holds a pixel's disparities, each lane `kWords` words of four. Sums are worked on in pairs of 16
// bits.

constexpr u32 kBothHalves = 0x00010001U;

__device__ __forceinline__ u32 low_pair(u32 bytes) { return __byte_perm(bytes, 0, 0x4140); }
__device__ __forceinline__ u32 high_pair(u32 bytes) { return __byte_perm(bytes, 0, 0x4342); }
/// The upper half of `below` and the lower half of `above`.
__device__ __forceinline__ u32 between(u32 below, u32 above) { return __byte_perm(below, above, 0x5432); }

/// A warp walks one line. It loads a batch of costs ahead, since each step depends on the one before.
template <int kWords>
__global__ void __launch_bounds__(512) paths_kernel(const __grid_constant__ PathJob job) {
  constexpr int kPairs = 2 * kWords;
  constexpr int kBatch = kWords == 1 ? 8 : 2;
  const int number = thread_position().y;
  if (number >= job.lines()) return;
  const int lane = static_cast<int>(threadIdx.x);
  const PathJob::Line line = job.line(number);
  const auto stride =
      static_cast<std::ptrdiff_t>(job.costs.pitch) * (line.step.x + line.step.y * job.costs.extent.y);
  const bool is_stored = 4 * kWords * lane < job.costs.extent.x;
  const int offset = is_stored ? 4 * kWords * lane : 0;
  const u8* costs = job.costs.row(line.start.x, line.start.y) + offset;
  u8* sums = job.sums[line.path].row(line.start.x, line.start.y) + offset;

  u32 beyond[kPairs], before[kPairs];
#pragma unroll
  for (int pair = 0; pair < kPairs; ++pair) {
    const int disparity = 2 * (kPairs * lane + pair);
    before[pair] = beyond[pair] =
        (disparity >= job.disparities ? 0xFFU : 0U) | (disparity + 1 >= job.disparities ? 0xFF0000U : 0U);
  }
  using Words = Pack<u32, kWords>;
  Words ahead[kBatch] = {};
#pragma unroll
  for (int i = 0; i < kBatch; ++i, costs += stride)
    if (i < line.length) ahead[i] = Words::load(reinterpret_cast<const u32*>(costs));

  u32 least = 0;
  u32 jumps = 0;
  for (int first = 0; first < line.length; first += kBatch) {
    if (first % 32 == 0) jumps = job.jump_penalty(line, lesser(first + lane, line.length - 1)) * kBothHalves;
#pragma unroll
    for (int i = 0; i < kBatch; ++i, costs += stride, sums += stride) {
      const int position = first + i;
      if (position >= line.length) return;
      const Words own = ahead[i];
      if (position + kBatch < line.length) ahead[i] = Words::load(reinterpret_cast<const u32*>(costs));

      const u32 jump = least + __shfl_sync(kWholeWarp, jumps, position);
      const u32 below = __shfl_up_sync(kWholeWarp, before[kPairs - 1], 1);
      const u32 above = __shfl_down_sync(kWholeWarp, before[0], 1);
      u32 lower = between(lane == 0 ? 0xFF0000U : below, before[0]);
      u32 lowest = ~0U;
#pragma unroll
      for (int pair = 0; pair < kPairs; ++pair) {
        const u32 upper = between(
            before[pair], pair + 1 < kPairs ? before[(pair + 1) % kPairs] : (lane == 31 ? 0xFFU : above));
        const u32 best = __vminu2(__vminu2(before[pair], jump),
                                  __vminu2(lower, upper) + PathJob::kStepPenalty * kBothHalves);
        const u32 cost = pair % 2 == 0 ? low_pair(own.at[pair / 2]) : high_pair(own.at[pair / 2]);
        before[pair] = (cost + best - least) | beyond[pair];
        lowest = __vminu2(lowest, before[pair]);
        lower = upper;
      }
      least = warp_min(__vminu2(lowest, between(lowest, lowest)));
      Words packed;
#pragma unroll
      for (int word = 0; word < kWords; ++word)
        packed.at[word] = __byte_perm(before[2 * word], before[2 * word + 1], 0x6420);
      if (is_stored) packed.store(reinterpret_cast<u32*>(sums));
    }
  }
}

/// A warp chooses for 32 pixels in turn, and then each lane finishes one of them.
template <int kWords>
__global__ void __launch_bounds__(512) winners_kernel(const __grid_constant__ WinnerJob job) {
  const Vec3i at = thread_position();
  if (at.y >= job.found.extent.y) return;
  const int lane = static_cast<int>(threadIdx.x);
  const int first = 4 * kWords * lane;
  const int offset = first < job.sums[0].extent.x ? first : 0;
  u32 own_key = 0, own_rival = 0;
#pragma unroll 4
  for (int pixel = 0; pixel < 32; ++pixel) {
    const int x = lesser(at.x - lane + pixel, job.found.extent.x - 1);
    u32 pairs[2 * kWords] = {};
#pragma unroll
    for (const DeviceView<const u8>& sums : job.sums) {
      const auto words = Pack<u32, kWords>::load(reinterpret_cast<const u32*>(sums.row(x, at.y) + offset));
#pragma unroll
      for (int word = 0; word < kWords; ++word)
        pairs[2 * word] += low_pair(words.at[word]), pairs[2 * word + 1] += high_pair(words.at[word]);
    }
    u32 keys[4 * kWords];
    u32 key = ~0U;
#pragma unroll
    for (int i = 0; i < 4 * kWords; ++i) {
      const u32 total = i % 2 == 0 ? pairs[i / 2] << WinnerJob::kKeyShift : pairs[i / 2] & 0xFFFF0000U;
      keys[i] = total | (first + i < job.disparities ? first + i : ~0U);
      key = lesser(key, keys[i]);
    }
    key = warp_min(key);
    u32 rival = ~0U;
#pragma unroll
    for (int i = 0; i < 4 * kWords; ++i)
      if (static_cast<u32>(first + i + 1) - (key & 0xFFFF) > 2) rival = lesser(rival, keys[i]);
    rival = warp_min(rival);
    if (lane == pixel) own_key = key, own_rival = rival >> WinnerJob::kKeyShift;
  }
  if (at.x < job.found.extent.x) job.finish(at.x, at.y, own_key, own_rival);
}

template <int kWords>
void match_in_words(Device& device, const PathJob& paths, const WinnerJob& winners) {
  const std::size_t cells = paths.costs.extent.count();
  launch(device, kernels::kStereoPaths, paths_kernel<kWords>,
         {.threads = {32, paths.lines()}, .bytes = (1 + PathJob::kPaths) * cells}, paths);
  launch(device, kernels::kStereoWinners, winners_kernel<kWords>,
         {.threads = winners.found.extent, .bytes = PathJob::kPaths * cells}, winners);
}

}  // namespace

void match_on_gpu(Device& device, const PathJob& paths, const WinnerJob& winners) {
  if (paths.disparities <= 128) return match_in_words<1>(device, paths, winners);
  if (paths.disparities <= 256) return match_in_words<2>(device, paths, winners);
  if (paths.disparities <= 512) return match_in_words<4>(device, paths, winners);
  match_in_words<8>(device, paths, winners);
}

template struct EachOnGpu<FindLumas>;
template struct EachOnGpu<FindFeatures>;
template struct EachOnGpu<MatchCosts>;

}  // namespace voxscope
