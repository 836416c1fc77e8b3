#pragma once

#include <type_traits>

#include "gpu/device/parallel.hpp"

// Runs one host/device function over an extent, on either backend. A stage's .cu file makes the
// kernel with `template struct EachOnGpu<Body>;`.

namespace voxscope {

namespace kernels {
/// Any body that answers a question, outside a frame's own work.
inline const NamedKernel kInspect{"inspect", "inspect", kTile};
}  // namespace kernels

/// Calls a body with as many of the coordinates as it takes.
template <class Body>
VOXSCOPE_HD void call_at(const Body& body, int x, [[maybe_unused]] int y, [[maybe_unused]] int z) {
  if constexpr (std::is_invocable_v<const Body&, int, int, int>) {
    body(x, y, z);
  } else if constexpr (std::is_invocable_v<const Body&, int, int>) {
    body(x, y);
  } else {
    body(x);
  }
}

template <class Body>
struct EachOnGpu {
  static void run(Device& device, const Kernel& kernel, Size3 extent, const Body& body, std::size_t bytes);
};

template <class Body>
void each_on_cpu(Size3 extent, const Body& body) {
  constexpr int kGrain = 2048;
  const int rows = extent.y * extent.z;
  const bool by_rows = rows > 1;
  parallel_ranges(by_rows ? rows : extent.x, by_rows ? divide_up(kGrain, extent.x) : kGrain,
                  [&](int begin, int end) {
                    // Stores through the body's pointers could alias the shared one, which would stop
                    // vectorisation.
                    const Body local = body;
                    const int first_x = by_rows ? 0 : begin;
                    const int end_x = by_rows ? extent.x : end;
                    for (int row = by_rows ? begin : 0; row < (by_rows ? end : 1); ++row) {
                      const int y = row % extent.y;
                      const int z = row / extent.y;
                      for (int x = first_x; x < end_x; ++x) call_at(local, x, y, z);
                    }
                  });
}

/// Enqueues `body` at every position of `extent`. `bytes` is the least that it reads and writes.
template <class Body>
void for_each(Device& device, const Kernel& kernel, Size3 extent, const Body& body, std::size_t bytes = 0) {
  if (extent.count() == 0) return;
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return EachOnGpu<Body>::run(device, kernel, extent, body, bytes);
  }
  const CpuTimer timer(device, kernel);
  each_on_cpu(extent, body);
}

/// A number of table rows that only the device knows. Past the capacity the table has overflowed,
/// and the frame will run again.
struct RowCount {
  const u32* count;
  u32 capacity;

  VOXSCOPE_HD u32 rows() const { return lesser(*count, capacity); }
};

/// Spreads a table's rows over a grid whose size does not depend on their number.
template <class Body>
struct EachRow {
  RowCount count;
  u32 threads;
  Body body;

  VOXSCOPE_HD void operator()(int thread) const {
    const u32 rows = count.rows();
    for (u32 row = thread; row < rows; row += threads) body(row);
  }
};

/// Enqueues `body` for each row of a table. Its kernel is `EachOnGpu<EachRow<Body>>`.
template <class Body>
void for_each_row(Device& device, const Kernel& kernel, RowCount count, const Body& body) {
  constexpr u32 kMostThreads = 1U << 19;
  const u32 threads = device.is_cuda() ? lesser(count.capacity, kMostThreads) : count.rows();
  for_each(device, kernel, {static_cast<int>(threads)}, EachRow<Body>{count, threads, body});
}

}  // namespace voxscope
