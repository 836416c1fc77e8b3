#include "gpu/device/launch.cuh"
#include "gpu/segment/sums.hpp"

// A thread walks down 16 pixels of a column, so a warp's loads are coalesced, and sums in registers
// while the label stays the same. Those sums meet in a small hash table in shared memory, and each
// segment then costs a block one set of global atomics, however large it is.

namespace voxscope {
namespace {

constexpr int kColumnRows = 16;
/// So many rows are loaded before any is summed, so that the waits overlap.
constexpr int kBatch = 8;

/// Sums within a block's tile, whose coordinates are small enough for 32 bits.
enum TallyField {
  kArea,
  kRed,
  kGreen,
  kBlue,
  kX,
  kY,
  kXx,
  kXy,
  kYy,
  kNotFirst,
  kNotLeft,
  kRight,
  kBottom,
  kFields
};

template <bool kShape>
struct Tally {
  static constexpr int kUsed = kShape ? kFields : kX;
  u32 at[kFields];

#if __CUDA_ARCH__ >= 800
  __device__ Tally of_warp() const {
    Tally all{};
#pragma unroll
    for (int index = 0; index < kUsed; ++index)
      all.at[index] = index < kNotFirst ? __reduce_add_sync(kWholeWarp, at[index])
                                        : __reduce_max_sync(kWholeWarp, at[index]);
    return all;
  }
#endif

  __device__ void add_to_frame(const SumTables& tables, u32 label, int frame_width) const {
    tables.colour[label - 1].add_atomically({at[kArea], at[kRed], at[kGreen], at[kBlue]});
    if constexpr (kShape) {
      const u64 left = blockIdx.x * blockDim.x;
      const u64 top = blockIdx.y * blockDim.y * kColumnRows;
      const u64 x = at[kX] + left * at[kArea];
      const u64 y = at[kY] + top * at[kArea];
      const u32 first = ~at[kNotFirst];
      tables.shape[label - 1].add_atomically(
          {x, y, at[kXx] + left * (at[kX] + x), at[kXy] + left * at[kY] + top * x,
           at[kYy] + top * (at[kY] + y),
           ~static_cast<u32>((top + first / 32) * frame_width + left + first % 32),
           ~static_cast<u32>(left + ~at[kNotLeft]), static_cast<u32>(left + at[kRight]),
           static_cast<u32>(top + at[kBottom])});
    }
  }
};

/// One thread's pixels of one label.
struct Stretch {
  u32 label, area, red, green, blue, y, yy, top, bottom;

  template <bool kShape>
  __device__ Tally<kShape> tally() const {
    const u32 x = threadIdx.x;
    return {{area, red, green, blue, x * area, y, x * x * area, x * y, yy, ~(top * 32 + x), ~x, x, bottom}};
  }
};

/// A slot a thread: first the labels, then each field.
template <bool kShape>
struct TileTable {
  u32* memory;
  u32 slots;

  __device__ u32& label(u32 slot) const { return memory[slot]; }
  __device__ u32& field(int index, u32 slot) const { return memory[(index + 1) * slots + slot]; }

  /// False if the label finds no slot, as happens where segments are tiny and atomics seldom collide.
  __device__ bool add(u32 key, const Tally<kShape>& tally) const {
    u32 slot = key & (slots - 1);
    for (int probe = 0;; ++probe) {
      u32 owner = atomic_read(&label(slot));
      if (owner == 0) owner = atomicCAS(&label(slot), 0, key);
      if (owner == 0 || owner == key) break;
      if (probe == 2) return false;
      slot = (slot + 37) & (slots - 1);
    }
#pragma unroll
    for (int index = 0; index < Tally<kShape>::kUsed; ++index) {
      if (index < kNotFirst) {
        atomicAdd(&field(index, slot), tally.at[index]);
      } else {
        atomicMax(&field(index, slot), tally.at[index]);
      }
    }
    return true;
  }
};

/// Stepping down a plane takes half the instructions of finding each row anew.
template <class T>
class Column {
 public:
  __device__ Column(DeviceView<const T> plane, int x, int y) : at_(&plane(x, y)), pitch_(plane.pitch) {}
  __device__ T operator*() const { return *at_; }
  __device__ void descend() {
    at_ = reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(at_) + pitch_);
  }

 private:
  const T* at_;
  std::size_t pitch_;
};

template <class T, bool kShape>
__global__ void __launch_bounds__(512, 2) measure_kernel(const __grid_constant__ SumJob<T> job) {
  extern __shared__ u32 table_memory[];
  const TileTable<kShape> table{table_memory, static_cast<u32>(block_threads())};
  const u32 slot = thread_rank();
  table.label(slot) = 0;
  for (int index = 0; index < Tally<kShape>::kUsed; ++index) table.field(index, slot) = 0;
  __syncthreads();

  const u32 rows = job.tables.count.rows();
  const Size2 size = job.labels.size();
  const auto hand_in = [&](const Stretch& stretch) {
    if (stretch.label - 1 >= rows) return;
    const Tally<kShape> tally = stretch.tally<kShape>();
    if (!table.add(stretch.label, tally)) tally.add_to_frame(job.tables, stretch.label, size.width);
  };

  const Vec3i at = thread_position();
  const int top = at.y * kColumnRows;
  const int height = at.x < size.width ? lesser(size.height - top, kColumnRows) : 0;
  Stretch stretch{};
  for (int batch = 0; batch < height; batch += kBatch) {
    Column<u32> label_column(job.labels, at.x, top + batch);
    Column<T> red(job.planes.channel[0], at.x, top + batch), green(job.planes.channel[1], at.x, top + batch),
        blue(job.planes.channel[2], at.x, top + batch);
    u32 labels[kBatch]{};
    Vec3i pixels[kBatch]{};
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (batch + i < height) labels[i] = *label_column, pixels[i] = {*red, *green, *blue};
      label_column.descend(), red.descend(), green.descend(), blue.descend();
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (labels[i] == 0) continue;
      const u32 y = threadIdx.y * kColumnRows + batch + i;
      if (labels[i] != stretch.label) {
        hand_in(stretch);
        stretch = {.label = labels[i], .top = y};
      }
      stretch.area += 1, stretch.red += pixels[i].x, stretch.green += pixels[i].y,
          stretch.blue += pixels[i].z;
      stretch.y += y, stretch.yy += y * y, stretch.bottom = y;
    }
  }
#if __CUDA_ARCH__ >= 800
  // The lanes that end in the same segment as the first would wait in turn for its slot.
  const u32 ending = lane_bits(stretch.label - 1 < rows);
  const u32 label = __shfl_sync(kWholeWarp, stretch.label, lowest_bit(ending | 1U << 31));
  const bool shares = stretch.label == label;
  if (ending != 0 && count_bits(lane_bits(shares)) > 4) {
    const Tally<kShape> tally = (shares ? stretch.tally<kShape>() : Tally<kShape>{}).of_warp();
    if (threadIdx.x == 0 && !table.add(label, tally)) tally.add_to_frame(job.tables, label, size.width);
    if (shares) stretch.label = 0;
  }
#endif
  hand_in(stretch);
  __syncthreads();

  if (table.label(slot) == 0) return;
  Tally<kShape> tally{};
#pragma unroll
  for (int index = 0; index < Tally<kShape>::kUsed; ++index) tally.at[index] = table.field(index, slot);
  tally.add_to_frame(job.tables, table.label(slot), size.width);
}

}  // namespace

template <class T>
void sum_segments_on_gpu(Device& device, const SumJob<T>& job) {
  const Size2 size = job.labels.size();
  launch(device, kernels::kMeasure,
         job.tables.shape == nullptr ? measure_kernel<T, false> : measure_kernel<T, true>,
         {.threads = {size.width, divide_up(size.height, kColumnRows)},
          .bytes = size.area() * sizeof(u32) + job.planes.bytes(),
          .shared_per_thread = (1 + kFields) * sizeof(u32)},
         job);
}

template void sum_segments_on_gpu(Device&, const SumJob<u8>&);
template void sum_segments_on_gpu(Device&, const SumJob<u16>&);
template struct EachOnGpu<EachRow<ClearSums>>;

}  // namespace voxscope
