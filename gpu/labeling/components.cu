#include "gpu/labeling/ranks.cuh"
#include "gpu/labeling/run_forest.hpp"

namespace voxscope {
namespace {

/// A block labels its tile in shared memory, a thread a word. Only the tiles' edges then need the
/// slow unions in global memory.
__global__ void label_tiles_kernel(const __grid_constant__ TileJob job) {
  extern __shared__ u32 tile_memory[];
  const u32 threads = block_threads();
  u32* starts = tile_memory;
  const RunForest<true> forest{tile_memory + threads, threads};

  const Vec3i at = thread_position();
  const bool in_frame = at.x < job.words.across && at.y < job.words.down;
  const u32 word = at.y * job.words.across + at.x;
  const u32 local = thread_rank();
  const Links links = in_frame ? job.words.links[word] : Links{};
  starts[local] = in_frame ? job.words.starts[word] : 0;
  const int runs = count_bits(starts[local]);
  for (int n = 0; n < runs; ++n) *forest.slot(local * kWordPixels + n) = local * kWordPixels + n;
  __syncthreads();

  const TileEdges edges{threadIdx.y == 0, threadIdx.x == 0, threadIdx.x == blockDim.x - 1};
  join_links(forest, starts, local, static_cast<int>(blockDim.x), edges.within(links));
  __syncthreads();

  const u32 corner = blockIdx.y * blockDim.y * job.words.across + blockIdx.x * blockDim.x;
  const int width_bits = lowest_bit(blockDim.x);
  u32 roots = 0;
  for (int n = 0; n < runs; ++n) {
    const u32 root = find_root(forest, local * kWordPixels + n);
    const u32 owner = root / kWordPixels;
    const u32 owner_word = corner + (owner >> width_bits) * job.words.across + (owner & (blockDim.x - 1));
    *job.forest.slot(word * kWordPixels + n) = owner_word * kWordPixels + root % kWordPixels;
    if (root == local * kWordPixels + n) roots |= 1U << n;
  }
  if (in_frame) job.tile_roots[word] = roots;
}

}  // namespace

Size2 label_tiles_on_gpu(Device& device, const TileJob& job) {
  launch(device, kernels::kLabelTile, label_tiles_kernel,
         {.threads = {job.words.across, job.words.down},
          .bytes = job.words.count() * (sizeof(Links) + 3 * sizeof(u32)),
          .shared_per_thread = (1 + kWordPixels) * sizeof(u32)},
         job);
  const Size3 block = block_of(device, kernels::kLabelTile, label_tiles_kernel);
  return {block.x, block.y};
}

template struct EachOnGpu<FindLinks<u8>>;
template struct EachOnGpu<FindLinks<u16>>;
template struct EachOnGpu<JoinSeams>;
template struct RankOnGpu<ChooseRoots>;
template struct EachOnGpu<WriteLabels>;

}  // namespace voxscope
