#pragma once

#include "core/launch_shape.hpp"
#include "gpu/segment/sums.hpp"
#include "gpu/segment/union_find.hpp"

// One round of merging: every segment joins the larger neighbour that adds the least squared error
// to the poster (Ward's cost), if that is under the round's limit. Choosing only among larger
// neighbours keeps two large segments from being joined through a speck between them.

namespace voxscope {

namespace kernels {
inline const NamedKernel kMergeLooks{"merge.looks", "merge", kLine};
inline const NamedKernel kMergeChoose{"merge.choose", "merge", kTile};
inline const NamedKernel kMergeJoin{"merge.join", "merge", kLine};
inline const NamedKernel kMergeGather{"merge.gather", "merge", kLine};
}  // namespace kernels

/// Row i belongs to label i + 1.
struct MergeTables {
  static constexpr bool kShared = true;
  static constexpr u64 kNoChoice = ~u64{0};

  /// What a segment's neighbours need to know, in one load.
  struct alignas(8) Look {
    u32 area;    ///< 0 once the segment has been merged away.
    u32 colour;  ///< The mean in quarter levels, 10 bits a channel.
  };

  ColourSums* sums;
  u32* parents;
  Look* looks;
  u64* choices;  ///< Cost, then row: the least is the cheapest, with ties to the lower label.
  RowCount count;

  VOXSCOPE_HD u32* slot(u32 row) const { return parents + row; }
};

struct PrepareLooks {
  MergeTables tables;
  WhiteLevel white;
  bool first_round;

  VOXSCOPE_HD void operator()(u32 row) const {
    if (first_round) tables.parents[row] = row;
    if (tables.parents[row] != row) return;
    const ColourSums sums = tables.sums[row];
    const float scale = 1020 / (static_cast<float>(sums.area) * static_cast<float>(white.value()));
    const auto mean = [scale](u64 sum) {
      return static_cast<u32>(rintf(lesser(static_cast<float>(sum) * scale, 1020)));
    };
    tables.looks[row] = {static_cast<u32>(sums.area),
                         mean(sums.red) | mean(sums.green) << 10 | mean(sums.blue) << 20};
    tables.choices[row] = MergeTables::kNoChoice;
  }
};

/// Also brings the labels up to date, so that later steps can pass over the rows that are gone.
struct ChooseNeighbour {
  static constexpr int kSpan = 4;
  /// Contrast past this counts no more, so that even a vivid speck is absorbed.
  static constexpr int kMostContrast = 3 * (4 * 40) * (4 * 40);

  MergeTables tables;
  DeviceView<const u32> labels;
  DeviceView<u32> merged_labels;  ///< Where the labels go after the merges so far.
  float limit;

  VOXSCOPE_HD u32 merged(u32 label) const {
    return label - 1 < tables.count.capacity ? tables.parents[label - 1] + 1 : 0;
  }

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kSpan;
    const int pixels = lesser(kSpan, labels.extent.x - x);
    auto own = Pack<u32, kSpan>::load(labels.row(y) + x);
    auto below = Pack<u32, kSpan>::load(labels.row(lesser(y + 1, labels.extent.y - 1)) + x);
    const u32 next = merged(labels(lesser(x + kSpan, labels.extent.x - 1), y));
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i)
      own.at[i] = i < pixels ? merged(own.at[i]) : 0, below.at[i] = i < pixels ? merged(below.at[i]) : 0;
    own.store(merged_labels.row(y) + x);
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      const u32 right = i + 1 < kSpan ? own.at[i + 1] : next;
      offer(own.at[i], right);
      const bool offered =
          below.at[i] == right || (i > 0 && own.at[i] == own.at[i - 1] && below.at[i] == below.at[i - 1]);
      if (!offered) offer(own.at[i], below.at[i]);
    }
  }

  VOXSCOPE_HD void offer(u32 label_a, u32 label_b) const {
    if (label_a == label_b || label_a == 0 || label_b == 0) return;
    const MergeTables::Look a = tables.looks[label_a - 1];
    const MergeTables::Look b = tables.looks[label_b - 1];
    int contrast = 0;
    VOXSCOPE_UNROLL
    for (int shift = 0; shift < 30; shift += 10) {
      const int gap =
          static_cast<int>(a.colour >> shift & 1023U) - static_cast<int>(b.colour >> shift & 1023U);
      contrast += gap * gap;
    }
    // No product feeds a sum, so fused multiply-adds cannot make the backends differ.
    const float weight =
        static_cast<float>(a.area) * static_cast<float>(b.area) / static_cast<float>(a.area + b.area);
    if (weight * static_cast<float>(lesser(contrast, kMostContrast)) > limit) return;

    const bool a_is_larger = a.area != b.area ? a.area > b.area : label_a < label_b;
    const u64 choice = u64{bits_as<u32>(weight * static_cast<float>(contrast))} << 32 |
                       ((a_is_larger ? label_a : label_b) - 1);
    u64* best = tables.choices + ((a_is_larger ? label_b : label_a) - 1);
    atomic_min(best, choice);
  }
};

struct JoinChosen {
  MergeTables tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    if (tables.choices[row] != MergeTables::kNoChoice)
      unite(tables, row, static_cast<u32>(tables.choices[row]));
  }
};

/// Hands the sums of the merged rows to their roots. Neighbouring rows often share a root, so a thread
/// takes several and spares it most of the atomics.
struct GatherSums {
  static constexpr u32 kRows = 4;
  MergeTables tables;

  VOXSCOPE_HD void operator()(int group) const {
    const u32 first = group * kRows;
    const u32 rows = tables.count.rows();
    u32 receiver = 0;
    ColourSums pending{};
    for (u32 row = first; row < lesser(first + kRows, rows); ++row) {
      if (tables.looks[row].area == 0) continue;
      const u32 root = flatten(tables, row);
      if (root == row) continue;
      if (pending.area != 0 && root != receiver) tables.sums[receiver].add_atomically(pending), pending = {};
      receiver = root;
      pending.add(tables.sums[row]);
      tables.looks[row].area = 0;
      tables.choices[row] = MergeTables::kNoChoice;
    }
    if (pending.area != 0) tables.sums[receiver].add_atomically(pending);
  }
};

struct IsRoot {
  const u32* parents;

  VOXSCOPE_HD bool operator()(u32 row) const { return parents[row] == row; }
};

}  // namespace voxscope
