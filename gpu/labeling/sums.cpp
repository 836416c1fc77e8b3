#include "gpu/labeling/sums.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

namespace voxscope {
namespace {

int end_of_run(const u32* labels, int x, int width) {
  constexpr int kStride = 8;
  const u32 label = labels[x++];
  if (x == width || labels[x] != label) return x;
  for (; x + kStride <= width; x += kStride) {
    u32 differences = 0;
    for (int i = 0; i < kStride; ++i) differences |= labels[x + i] ^ label;
    if (differences != 0) break;
  }
  while (x < width && labels[x] == label) ++x;
  return x;
}

template <class T>
ColourSums colour_of_run(const Planes<const T>& planes, int begin, int end, int y) {
  const auto sum = [&](int c) {
    return std::accumulate(&planes.channel[c](begin, y), &planes.channel[c](end, y), 0U);
  };
  const u32 red = sum(0);
  return {static_cast<u64>(end - begin), red, planes.grey() ? red : sum(1), planes.grey() ? red : sum(2)};
}

ShapeSums shape_of_run(u64 begin, u64 end, u64 y, int width) {
  const auto squares_below = [](u64 n) { return (n - 1) * n * (2 * n - 1) / 6; };
  const u64 length = end - begin;
  const u64 x = (begin + end - 1) * length / 2;
  return {x,
          y * length,
          squares_below(end) - squares_below(begin),
          x * y,
          y * y * length,
          ~static_cast<u32>(y * width + begin),
          ~static_cast<u32>(begin),
          static_cast<u32>(end - 1),
          static_cast<u32>(y)};
}

struct Totals {
  ColourSums colour{};
  ShapeSums shape{};
};
using Visitors = std::unordered_map<u32, Totals>;

/// A band owns the rows of the segments that begin in it, so it needs no atomics. Labels are in
/// raster order, so those are the ones above every label in the row before. It returns the others' sums.
template <class T>
Visitors sum_band(const SumJob<T>& job, int top, int bottom) {
  const int width = job.labels.extent.x;
  const u32 rows = job.tables.count.rows();
  const u32 last_visitor =
      top == 0 ? 0 : *std::max_element(job.labels.row(top - 1), job.labels.row(top - 1) + width);
  Visitors visitors;
  u32 recent_label = 0;
  Totals* recent = nullptr;
  for (int y = top; y < bottom; ++y) {
    const u32* labels = job.labels.row(y);
    for (int x = 0, end = 0; x < width; x = end) {
      end = end_of_run(labels, x, width);
      const u32 label = labels[x];
      if (label == 0 || label > rows) continue;
      const bool visiting = label <= last_visitor;
      if (visiting && std::exchange(recent_label, label) != label) recent = &visitors[label];
      (visiting ? recent->colour : job.tables.colour[label - 1]).add(colour_of_run(job.planes, x, end, y));
      if (job.tables.shape != nullptr)
        (visiting ? recent->shape : job.tables.shape[label - 1]).add(shape_of_run(x, end, y, width));
    }
  }
  return visitors;
}

template <class T>
void sum_segments_on_cpu(Device& device, const SumJob<T>& job) {
  const CpuTimer timer(device, kernels::kMeasure);
  const int height = job.labels.extent.y;
  const int band_rows = greater(32, divide_up(height, 2 * cpu_threads()));
  std::vector<Visitors> bands(divide_up(height, band_rows));
  parallel_ranges(static_cast<int>(bands.size()), 1, [&](int begin, int end) {
    for (int band = begin; band < end; ++band)
      bands[band] = sum_band(job, band * band_rows, lesser(height, (band + 1) * band_rows));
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
  for_each_row(device, kernels::kMeasureClear, job.tables.count, ClearSums{job.tables});
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return sum_segments_on_gpu(device, job);
  }
  sum_segments_on_cpu(device, job);
}

template void sum_segments(Device&, const SumJob<u8>&);
template void sum_segments(Device&, const SumJob<u16>&);

}  // namespace voxscope
