#include "gpu/segment/sums.hpp"

#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

namespace voxscope {
namespace {

constexpr int kBlock = 16;

template <class T>
using PlaneRows = std::array<const T*, 3>;

/// A row's pixels of one label with only background between them.
struct Stretch {
  u32 label = 0;
  u32 left = 0, right = 0;
  ColourSums colour{};
  u64 x = 0, xx = 0;

  template <class T>
  void add_pixel(const PlaneRows<T>& planes, u32 at) {
    colour.add({1, planes[0][at], planes[1][at], planes[2][at]});
    x += at, xx += at * at, right = at;
  }

  /// Adds a block that has no other label. It has no branch, so ragged shapes cost no more than solid ones.
  template <class T>
  void add_block(const u32* labels, const PlaneRows<T>& planes, u32 first) {
    using Sum = std::conditional_t<sizeof(T) == 1, u16, u32>;
    Sum area = 0, red = 0, green = 0, blue = 0, offsets = 0, squares = 0, last = 0;
    labels += first;
    const PlaneRows<T> block{planes[0] + first, planes[1] + first, planes[2] + first};
    VOXSCOPE_LANES
    for (int i = 0; i < kBlock; ++i) {
      const Sum member = labels[i] != 0 ? static_cast<Sum>(~0U) : 0;
      const Sum offset = member & static_cast<Sum>(i);
      area += member & 1, offsets += offset, squares += offset * offset, last = greater(last, offset);
      red += member & block[0][i], green += member & block[1][i], blue += member & block[2][i];
    }
    colour.add({area, red, green, blue});
    x += first * area + offsets;
    xx += u64{first} * (first * area + 2 * offsets) + squares;
    right = first + last;
  }

  ShapeSums shape(u64 y, int width) const {
    return {
        x,     y * colour.area,    xx, x * y, y * y * colour.area, ~static_cast<u32>(y * width + left), ~left,
        right, static_cast<u32>(y)};
  }
};

template <class T, class HandIn>
void sum_row(const u32* labels, const PlaneRows<T>& planes, int width, const HandIn& hand_in) {
  Stretch stretch;
  for (int first = 0; first < width; first += kBlock) {
    if (first + kBlock <= width) {
      u32 any = 0;
      u32 others = 0;
      VOXSCOPE_LANES
      for (int i = 0; i < kBlock; ++i)
        any |= labels[first + i], others |= labels[first + i] == stretch.label ? 0 : labels[first + i];
      if (any != 0 && others == 0) stretch.add_block(labels, planes, first);
      if (others == 0) continue;
    }
    for (int x = first; x < lesser(first + kBlock, width); ++x) {
      if (labels[x] == 0) continue;
      if (labels[x] != stretch.label) {
        hand_in(stretch);
        stretch = {.label = labels[x], .left = static_cast<u32>(x)};
      }
      stretch.add_pixel(planes, x);
    }
  }
  hand_in(stretch);
}

struct Totals {
  ColourSums colour{};
  ShapeSums shape{};
};
using Visitors = std::unordered_map<u32, Totals>;

/// A band alone writes the table's rows of the labels that it owns, so it needs no atomics. It returns the
/// others' sums.
template <class T>
Visitors sum_band(const SumJob<T>& job, int top, int bottom, Range<u32> owned) {
  const int width = job.labels.extent.x;
  const u32 rows = job.tables.count.rows();
  Visitors visitors;
  u32 recent_label = 0;
  Totals* recent = nullptr;
  const auto hand_in = [&](const Stretch& stretch, int y) {
    const u32 label = stretch.label;
    if (label == 0 || label > rows) return;
    const bool visiting = !owned.contains(label);
    if (visiting && std::exchange(recent_label, label) != label) recent = &visitors[label];
    (visiting ? recent->colour : job.tables.colour[label - 1]).add(stretch.colour);
    if (job.tables.shape != nullptr)
      (visiting ? recent->shape : job.tables.shape[label - 1]).add(stretch.shape(y, width));
  };
  for (int y = top; y < bottom; ++y) {
    const PlaneRows<T> planes{job.planes.channel[0].row(y), job.planes.channel[1].row(y),
                              job.planes.channel[2].row(y)};
    sum_row(job.labels.row(y), planes, width, [&](const Stretch& stretch) { hand_in(stretch, y); });
  }
  return visitors;
}

template <class T>
void sum_segments_on_cpu(Device& device, const SumJob<T>& job) {
  const CpuTimer timer(device, kernels::kMeasure);
  const int height = job.labels.extent.y;
  const int band_rows = greater(16, divide_up(height, 4 * cpu_threads()));
  std::vector<Visitors> bands(divide_up(height, band_rows));
  // Labels are in raster order, so a band's own are mostly those up to the highest in its last row. The
  // ranges must not overlap, since a person or a given mask may have pieces in any band.
  std::vector<u32> highest{0};
  for (int bottom = band_rows; bottom < height; bottom += band_rows) {
    const u32* const labels = job.labels.row(bottom - 1);
    highest.push_back(std::accumulate(labels, labels + job.labels.extent.x, highest.back(),
                                      [](u32 a, u32 b) { return greater(a, b); }));
  }
  highest.push_back(job.tables.count.rows());
  parallel_ranges(static_cast<int>(bands.size()), 1, [&](int begin, int end) {
    for (int band = begin; band < end; ++band) {
      bands[band] = sum_band(job, band * band_rows, lesser(height, (band + 1) * band_rows),
                             {highest[band] + 1, highest[band + 1]});
    }
  });
  for (const Visitors& visitors : bands) {
    for (const auto& [label, totals] : visitors) {
      job.tables.colour[label - 1].add(totals.colour);
      if (job.tables.shape != nullptr) job.tables.shape[label - 1].add(totals.shape);
    }
  }
}

}  // namespace

template <class T>
void sum_segments(Device& device, const SumJob<T>& job) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return sum_segments_on_gpu(device, job);
  }
  sum_segments_on_cpu(device, job);
}

template void sum_segments(Device&, const SumJob<u8>&);
template void sum_segments(Device&, const SumJob<u16>&);

}  // namespace voxscope
