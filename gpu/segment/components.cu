#include "gpu/segment/bit_links.hpp"
#include "gpu/segment/ranks.cuh"
#include "gpu/segment/run_forest.hpp"

namespace voxscope {
namespace {

template <class Rule>
struct RuledTileJob : TileJob {
  Rule find_links;
};

/// A block labels its tile in shared memory, so that only the tiles' edges need the slow unions in
/// global memory. The busiest word sets the pace, so the threads along z share each word's work.
template <class Rule>
__global__ void __launch_bounds__(512) label_tiles_kernel(const __grid_constant__ RuledTileJob<Rule> job) {
  extern __shared__ u32 tile_memory[];
  const u32 tile_words = blockDim.x * blockDim.y;
  u32* starts = tile_memory;
  u32* roots = tile_memory + tile_words;
  const RunForest<true> forest{tile_memory + 2 * tile_words, tile_words};

  const u32 top = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y;
  const Vec2i at{thread_position().x, static_cast<int>(top + threadIdx.y)};
  const bool in_frame = at.x < job.words.across && at.y < job.words.down;
  const u32 word = at.y * job.words.across + at.x;
  const u32 local = threadIdx.y * blockDim.x + threadIdx.x;
  if (in_frame && threadIdx.z == 0) job.find_links(at.x, at.y);
  __syncthreads();
  const Links links = in_frame ? job.words.links[word] : Links{};
  const u32 own_starts = in_frame ? job.words.starts[word] : 0;
  const u32 runs = count_bits(own_starts);
  if (threadIdx.z == 0) starts[local] = own_starts, roots[local] = 0;
  for (u32 n = threadIdx.z; n < runs; n += blockDim.z)
    *forest.slot(local * kWordPixels + n) = local * kWordPixels + n;
  __syncthreads();

  const u32 share = kWordPixels / blockDim.z;
  const u32 pixels = ~0U >> (kWordPixels - share) << (threadIdx.z * share);
  const TileEdges edges{threadIdx.y == 0, threadIdx.x == 0, threadIdx.x == blockDim.x - 1};
  join_links(forest, starts, local, static_cast<int>(blockDim.x),
             edges.within(links).among({pixels, pixels, pixels, pixels}));
  __syncthreads();

  const u32 corner = top * job.words.across + blockIdx.x * blockDim.x;
  const int width_bits = lowest_bit(blockDim.x);
  for (u32 n = threadIdx.z; n < runs; n += blockDim.z) {
    const u32 root = find_root(forest, local * kWordPixels + n);
    const u32 owner = root / kWordPixels;
    const u32 owner_word = corner + (owner >> width_bits) * job.words.across + (owner & (blockDim.x - 1));
    *job.forest.slot(word * kWordPixels + n) = owner_word * kWordPixels + root % kWordPixels;
    if (root == local * kWordPixels + n) atomicOr(roots + local, 1U << n);
  }
  __syncthreads();
  if (in_frame && threadIdx.z == 0) job.tile_roots[word] = roots[local];
}

}  // namespace

template <class Rule>
Size2 label_tiles_on_gpu(Device& device, const TileJob& job, const Rule& find_links) {
  const Size3 block = block_of(device, kernels::kLabelTile, label_tiles_kernel<Rule>);
  const Size2 tile{block.x, block.y};
  // A volume has more rows than a grid has blocks along y, so they go on along z.
  const int layers = divide_up(job.words.down, 65535 * block.y);
  launch(device, kernels::kLabelTile, label_tiles_kernel<Rule>,
         {.threads = {job.words.across, divide_up(job.words.down, layers), layers * block.z},
          .bytes = job.words.count() * (sizeof(Links) + 3 * sizeof(u32)),
          .shared_bytes = tile.area() * (2 + kWordPixels) * sizeof(u32)},
         {job, find_links});
  return tile;
}

template Size2 label_tiles_on_gpu(Device&, const TileJob&, const FindLinks<u8>&);
template Size2 label_tiles_on_gpu(Device&, const TileJob&, const FindLinks<u16>&);
template Size2 label_tiles_on_gpu(Device&, const TileJob&, const FindLinks<u8, true>&);
template Size2 label_tiles_on_gpu(Device&, const TileJob&, const FindLinks<u16, true>&);
template Size2 label_tiles_on_gpu(Device&, const TileJob&, const LinksAreFound&);
template struct EachOnGpu<JoinSeams>;
template struct EachOnGpu<LinkBits>;
template struct EachOnGpu<JoinSlices>;
template struct RankOnGpu<ChooseRoots>;
template struct EachOnGpu<WriteLabels>;

}  // namespace voxscope
