#include "gpu/objects/object_finder.hpp"

#include "core/base/error.hpp"
#include "gpu/objects/object_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace voxscope {
namespace {

/// The values of a type that lie in a range. A float's ends are rounded to it, as NumPy compares them.
template <class T>
Range<T> in_type(Range<double> range) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    return range.as<T>();
  } else {
    const auto least = static_cast<double>(Limits::min());
    const double beyond = std::ldexp(1.0, Limits::digits);
    const double low = std::ceil(range.low);
    const double high = std::floor(range.high);
    if (!(low <= high && low < beyond && high >= least)) return {1, 0};
    return {static_cast<T>(greater(low, least)), high < beyond ? static_cast<T>(high) : Limits::max()};
  }
}

bool touches_border(const ObjectSums& sums, Size3 size) {
  const auto [low, high] = sums.box();
  // Everything in a single slice would touch its two faces.
  const auto touches = [&](int axis) {
    return size.vec()[axis] > 1 && (low[axis] == 0 || high[axis] == size.vec()[axis] - 1);
  };
  return touches(0) || touches(1) || touches(2);
}

Error too_many_objects() {
  return Error(fmt::format("the objects are past the limit of {}; select less", kMaxObjects));
}

}  // namespace

void check_label_size(Size3 size) {
  constexpr int kLongest = 65535;
  if (greater(size.x, greater(size.y, size.z)) <= kLongest &&
      Size3{round_up(size.x, kWordPixels), size.y, size.z}.count() <= INT32_MAX)
    return;
  throw Error(fmt::format(
      "{}x{}x{} is past labeling's limit of {} a side and 2^31 voxels, with rows rounded up to {}; crop it",
      size.x, size.y, size.z, kLongest, kWordPixels));
}

ObjectFinder::Labeled ObjectFinder::label(const ArrayView& values, std::optional<Range<double>> range,
                                          int connectivity, u32* packed_target) {
  const Size3 size = values.size;
  check_label_size(size);
  const auto mark = [&](const Words& words) {
    with_voxel_type(values.type, [&]<class T>(T) {
      for_each(device_, kernels::kObjectMask, {words.across, size.y, size.z},
               MarkMembers<T>{values, range ? in_type<T>(*range) : Range<T>{}, !range, words},
               values.bytes());
    });
  };
  const DeviceView<u32> target{packed_target, size, size.x * sizeof(u32)};
  const bool is_direct =
      size.x % kWordPixels == 0 && reinterpret_cast<std::uintptr_t>(packed_target) % 16 == 0;
  const Labeling labeling = components_.of_bits(size, mark, connectivity == 8 ? 26 : connectivity,
                                                is_direct ? target : DeviceView<u32>{});
  if (packed_target != nullptr && !is_direct) copy(device_, target, labeling.labels);
  device_.synchronise();
  return {labeling.labels, labeling.host_count->value()};
}

std::vector<ObjectSums> ObjectFinder::measure(const ArrayView& labels, const ArrayView& values, u32 count) {
  constexpr u32 kShardedRows = 1U << 16;
  check_label_size(labels.size);
  if (count > kMaxObjects) throw too_many_objects();
  if (count == 0) return {};
  const bool on_gpu = device_.is_cuda();
  const u32 shards = on_gpu ? std::bit_floor(clamped(kShardedRows / count, 1U, 128U)) : 1;
  const int rows = static_cast<int>(count) + 1;
  if (table_.extent().x < static_cast<int>(shards) * rows)
    table_.resize(Size3{static_cast<int>(shards) * rows});
  clear_memory(device_, table_.data(),
               round_up<std::size_t>(std::size_t{shards} * rows * sizeof(ObjectSums), 32));
  const ArrayLines lines = ArrayLines::of(labels.size, on_gpu);
  for_each(device_, kernels::kObjectSums, lines.threads(),
           SumObjects{lines, labels, values, table_.data(), count, shards}, labels.bytes());
  for_each(device_, kernels::kObjectShards, {rows - 1, static_cast<int>(shards) - 1},
           MergeShards{table_.data(), count});
  return download(device_, table_.view().crop({0, 0, rows - 1, 1}));
}

LabelCensus ObjectFinder::collect(const ArrayView& labels) {
  constexpr int kMostBits = std::bit_width(kMaxObjects) + 2;
  const ArrayLines lines = ArrayLines::of(labels.size, device_.is_cuda());
  census_.resize(Size3{1});
  // Even the objects of noise are fewer than an eighth of the elements.
  for (int bits = clamped(static_cast<int>(std::bit_width(labels.size.count() / 8)), 8, 22);
       bits <= kMostBits; bits += 2) {
    slots_.resize(Size3{1 << bits});
    slots_.clear();
    census_.clear();
    for_each(device_, kernels::kInspect, lines.threads(),
             CollectLabels{lines, labels, {slots_.data(), bits}, census_.data()}, labels.bytes());
    const LabelCensus census = download_one(device_, census_.data());
    if (census.greatest == ~0U) throw Error("a label is negative or past the limit of 2^32 - 2");
    if (census.count > kMaxObjects) break;
    if (census.overflowed == 0) return census;
  }
  throw too_many_objects();
}

ObjectFinder::Measured ObjectFinder::measure_any(const ArrayView& labels, const ArrayView& values) {
  constexpr u32 kSpareRows = 1024;
  check_label_size(labels.size);
  const LabelCensus census = collect(labels);
  if (census.greatest <= lesser(2 * census.count + kSpareRows, kMaxObjects))
    return {measure(labels, values, census.greatest), {}};

  std::vector<u32> sorted = download(device_, slots_.view());
  std::erase(sorted, 0U);
  std::ranges::sort(sorted);
  upload(device_, numbers_, packed(sorted.data(), {static_cast<int>(sorted.size())}));
  Buffer<u32> ranks(device_, labels.size);
  const ArrayLines lines = ArrayLines::of(labels.size, device_.is_cuda());
  for_each(device_, kernels::kInspect, lines.threads(),
           RankLabels{lines, labels, numbers_.view(), ranks.view()}, labels.bytes() + ranks.bytes());
  return {measure(ArrayView::of(ranks.view(), labels.size, VoxelType::U32), values, census.count),
          std::move(sorted)};
}

void ObjectFinder::filter(DeviceView<u32> labels, std::vector<ObjectSums>& rows,
                          const SegmentSettings& settings) {
  const Range<u64> sizes{static_cast<u64>(settings.min_area),
                         settings.max_area > 0 ? settings.max_area : ~u64{0}};
  std::vector<u32> numbers(rows.size());
  u32 kept = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!sizes.contains(rows[row].voxels) ||
        (settings.drop_border && touches_border(rows[row], labels.extent)))
      continue;
    rows[kept] = rows[row];
    numbers[row] = ++kept;
  }
  if (kept == rows.size()) return;
  rows.resize(kept);
  upload(device_, numbers_, packed(numbers.data(), {static_cast<int>(numbers.size())}));
  for_each(device_, kernels::kObjectFilter, labels.extent, RenumberVoxel{labels, numbers_.data()},
           labels.extent.count() * sizeof(u32));
}

}  // namespace voxscope
