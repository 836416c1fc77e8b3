#pragma once

#include <memory>
#include "core/results/segment.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/device/readback.hpp"
#include "gpu/device/recycler.hpp"
#include "gpu/image/planes.hpp"

// Totals that only some tables need. A `Tally` names its `Sums`, which start as zeros, and has
//   void add(Sums& own, int x, int y, u32 label)   takes a pixel into a thread's own sums
//   static void merge(Sums& total, const Sums& own)   atomically
// A .cu file makes its kernel with `template struct EachOnGpu<TallyColumn<Tally>>;`.

namespace voxscope {

namespace kernels {
inline const NamedKernel kDetails{"details", "measure", kTile};
inline const NamedKernel kDetailsPublish{"details.publish", "measure", kLine};
}  // namespace kernels

template <class Tally>
struct TallyColumn {
  Tally tally;
  DeviceView<const u32> labels;
  u32 capacity;
  Tally::Sums* totals;

  VOXSCOPE_HD void operator()(int x, int band) const {
    const int end = lesser((band + 1) * kReductionRows, labels.extent.y);
    typename Tally::Sums own{};
    for (int y = band * kReductionRows; y < end; ++y) {
      const u32 label = labels(x, y);
      if (label - 1 >= capacity) continue;
      tally.add(own, x, y, label);
      if (y + 1 < end && labels(x, y + 1) == label) continue;
      Tally::merge(totals[label - 1], own);
      own = {};
    }
  }
};

/// Copies a table to host memory. Neighbouring threads write neighbouring vectors, which the bus takes in
/// whole packets.
struct PublishRows {
  static constexpr u32 kThreads = 1U << 14;
  using Vector = Pack<u32, 4>;
  const u32* rows;
  RowCount count;
  u32 row_vectors;
  u32* host_rows;

  template <class Row>
  static PublishRows of(const Row* rows, RowCount count, Row* host_rows) {
    static_assert(sizeof(Row) % sizeof(Vector) == 0);
    return {reinterpret_cast<const u32*>(rows), count, sizeof(Row) / sizeof(Vector),
            reinterpret_cast<u32*>(host_rows)};
  }

  VOXSCOPE_HD void operator()(int thread) const {
    const std::size_t vectors = std::size_t{count.rows()} * row_vectors;
    for (std::size_t i = thread; i < vectors; i += kThreads)
      Vector::load(rows + 4 * i).store(host_rows + 4 * i);
  }
};

template <class Sums>
class DetailTable {
 public:
  explicit DetailTable(Device& device) : device_(device) {}

  template <class Tally>
  std::shared_ptr<const Readback<Sums>> run(const Tally& tally, DeviceView<const u32> labels,
                                            RowCount count) {
    totals_.resize(Size3{static_cast<int>(count.capacity)});
    totals_.clear();
    for_each(device_, kernels::kDetails, in_columns(labels.size()),
             TallyColumn<Tally>{tally, labels, count.capacity, totals_.data()},
             labels.size().area() * sizeof(u32));
    const auto rows = host_rows_.take(device_);
    rows->resize(count.capacity);
    for_each(device_, kernels::kDetailsPublish, {PublishRows::kThreads},
             PublishRows::of(totals_.data(), count, rows->target()));
    return rows;
  }

 private:
  Device& device_;
  Buffer<Sums> totals_{device_};
  Recycler<Readback<Sums>> host_rows_;
};

struct TallyDepth {
  using Sums = DepthSums;
  DeviceView<const float> metres;

  VOXSCOPE_HD void add(Sums& own, int x, int y, u32 /*label*/) const {
    const auto z = static_cast<u64>(rintf(metres(x, y) * Sums::kPerMetre));
    own = {own.pixels + (z > 0 ? 1 : 0), own.z + z, own.z_by_column + z * x, own.z_by_row + z * y};
  }
  VOXSCOPE_HD static void merge(Sums& total, const Sums& own) {
    atomic_add(&total.pixels, own.pixels);
    atomic_add(&total.z, own.z);
    atomic_add(&total.z_by_column, own.z_by_column);
    atomic_add(&total.z_by_row, own.z_by_row);
  }
};

struct TallyOutline {
  using Sums = OutlineSums;
  DeviceView<const u32> labels;

  VOXSCOPE_HD void add(Sums& own, int x, int y, u32 label) const {
    const auto holds = [&](int column, int row) {
      return labels.extent.contains({column, row, 0}) && labels(column, row) == label;
    };
    const auto edge = [&](int right, int down) {
      const int column = x + right;
      const int row = y + down;
      return holds(column, row) && !(holds(column - 1, row) && holds(column + 1, row) &&
                                     holds(column, row - 1) && holds(column, row + 1))
                 ? 1
                 : 0;
    };
    if (edge(0, 0) == 0) return;
    const int beside = edge(-1, 0) + edge(1, 0) + edge(0, -1) + edge(0, 1);
    const int across = edge(-1, -1) + edge(1, -1) + edge(-1, 1) + edge(1, 1);
    own.straight += (beside == 2 || beside == 3) && across <= 2 ? 1 : 0;
    own.diagonal += beside <= 1 && across == beside + 2 ? 1 : 0;
    own.bent += beside == 1 && (across == 1 || across == 2) ? 1 : 0;
  }
  VOXSCOPE_HD static void merge(Sums& total, const Sums& own) {
    atomic_add(&total.straight, own.straight);
    atomic_add(&total.diagonal, own.diagonal);
    atomic_add(&total.bent, own.bent);
  }
};

template <class T>
struct TallyIntensity {
  using Sums = IntensitySums;
  Planes<const T> planes;

  VOXSCOPE_HD void add(Sums& own, int x, int y, u32 /*label*/) const {
    const u32 value = planes.luma_at(x, y);
    own = {own.total + value, own.by_column + u64{value} * x, own.by_row + u64{value} * y,
           greater(own.not_least, ~value), greater(own.greatest, value)};
  }
  VOXSCOPE_HD static void merge(Sums& total, const Sums& own) {
    atomic_add(&total.total, own.total);
    atomic_add(&total.by_column, own.by_column);
    atomic_add(&total.by_row, own.by_row);
    raise_to(&total.not_least, own.not_least);
    raise_to(&total.greatest, own.greatest);
  }
};

}  // namespace voxscope
