#pragma once

#include "gpu/image/planes.hpp"
#include "gpu/segment/links.hpp"
#include "gpu/segment/ranks.hpp"
#include "gpu/segment/regions/merge_tables.hpp"

#include <cmath>

namespace voxscope {

// One round of merging: every segment joins the larger neighbour that adds the least squared error
// to the poster (Ward's cost), if that is under the round's limit. Choosing only among larger
// neighbours keeps two large segments from being joined through a speck between them. It also makes
// the choices a forest, so a round needs no unions: each row follows them to the end.

namespace kernels {
inline const NamedKernel kMergeStart{"merge.start", "merge", kLine};
inline const NamedKernel kMergeSums{"merge.sums", "merge", {32, 4}};
inline const NamedKernel kMergeChoose{"merge.choose", "merge", {32, 4}};
inline const NamedKernel kMergeGather{"merge.gather", "merge", kLine};
}  // namespace kernels

constexpr int kMergeSpan = 4;

template <int kWords>
struct StartRow {
  MergeTables<kWords> tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    tables.sums[row] = {};
    tables.parents[row] = tables.firsts[row] = row;
    tables.is_first[row] = 255;
    tables.choices[row] = MergeTables<kWords>::kNoChoice;
  }
};

/// Adds a few pixels to their fine segments. Most of those are tiny, so a table for each tile would not pay.
template <class T, int kWords>
struct SumFine {
  static constexpr int kRows = 2;
  MergeTables<kWords> tables;
  DeviceView<const u32> labels;
  Planes<const T> colours;

  VOXSCOPE_HD void operator()(int span, int band) const {
    const int x = span * kMergeSpan;
    Pack<u32, kMergeSpan> own[kRows];
    Pack<T, kMergeSpan> values[kRows][3];
    VOXSCOPE_UNROLL
    for (int row = 0; row < kRows; ++row) {
      const int y = lesser(band * kRows + row, labels.extent.y - 1);
      own[row] = Pack<u32, kMergeSpan>::load(labels.row(y) + x);
      VOXSCOPE_UNROLL
      for (int c = 0; c < 3; ++c) values[row][c] = Pack<T, kMergeSpan>::load(colours.channel[c].row(y) + x);
    }
    u32 label = 0;
    MergeSums<kWords> pending{};
    VOXSCOPE_UNROLL
    for (int step = 0; step < kRows * kMergeSpan; ++step) {
      // To and fro, so that each pixel is next to the last.
      const int row = step / kMergeSpan;
      const int i = row % 2 == 0 ? step % kMergeSpan : kMergeSpan - 1 - step % kMergeSpan;
      if (x + i >= labels.extent.x || band * kRows + row >= labels.extent.y) continue;
      if (own[row].at[i] != label) {
        hand_in(label, pending);
        label = own[row].at[i], pending = {};
      }
      pending.add(
          MergeSums<kWords>::of_pixel({values[row][0].at[i], values[row][1].at[i], values[row][2].at[i]}));
    }
    if (label - 1 < tables.count.capacity) tables.add(label - 1, pending);
  }

  VOXSCOPE_HD void hand_in(u32 label, const MergeSums<kWords>& part) const {
    if (label - 1 >= tables.count.capacity) return;
    VOXSCOPE_UNROLL
    for (int word = 0; word < kWords; ++word)
      atomic_add(tables.sums[label - 1].words + word, part.words[word]);
  }
};

/// Also brings the labels up to date, so that each is one step from a living row in the next round.
template <int kWords>
struct ChooseNeighbour {
  /// Contrast past this counts no more, so that even a vivid speck is absorbed.
  static constexpr int kMostContrast = 3 * (4 * 40) * (4 * 40);

  MergeTables<kWords> tables;
  DeviceView<const u32> labels;
  DeviceView<u32>
      merged_labels;  ///< Where the labels go after the merges so far. Without data: there were none.
  WhiteLevel white;
  float limit;

  struct Look {
    u32 label, first, area;
    Vec3i colour;  ///< The mean, in quarter levels.
  };

  VOXSCOPE_HD u32 merged(u32 label) const {
    if (label - 1 >= tables.count.capacity) return 0;
    return merged_labels.data != nullptr ? tables.parents[label - 1] + 1 : label;
  }

  VOXSCOPE_HD Look look_of(u32 label, float white_value) const {
    const u32 row = greater(label, 1U) - 1;
    const MergeSums<kWords> sums = tables.sums[row];
    const float scale = 1020 / (static_cast<float>(sums.field(0)) * white_value);
    const auto mean = [&](int index) {
      return static_cast<int>(rintf(lesser(static_cast<float>(sums.field(index)) * scale, 1020)));
    };
    return {label, tables.firsts[row], static_cast<u32>(sums.field(0)), {mean(1), mean(2), mean(3)}};
  }

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kMergeSpan;
    const int pixels = lesser(kMergeSpan, labels.extent.x - x);
    auto own = Pack<u32, kMergeSpan>::load(labels.row(y) + x);
    auto below = Pack<u32, kMergeSpan>::load(labels.row(lesser(y + 1, labels.extent.y - 1)) + x);
    const u32 next = merged(labels(lesser(x + kMergeSpan, labels.extent.x - 1), y));
    u32 differences = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kMergeSpan; ++i) {
      own.at[i] = i < pixels ? merged(own.at[i]) : 0, below.at[i] = i < pixels ? merged(below.at[i]) : 0;
      differences |= (own.at[i] ^ next) | (below.at[i] ^ next);
    }
    if (merged_labels.data != nullptr) own.store(merged_labels.row(y) + x);
    if (differences == 0) return;

    // A GPU loads all its looks before the first atomic, so that the waits overlap. A CPU spares those that
    // repeat.
    const auto white_value = static_cast<float>(white.value());
    Look upper[kMergeSpan + 1];
    Look lower[kMergeSpan];
    VOXSCOPE_UNROLL
    for (int i = 0; i <= kMergeSpan; ++i) {
      const u32 label = i < kMergeSpan ? own.at[i] : next;
      upper[i] = kLanes == 1 && i > 0 && label == own.at[i - 1] ? upper[i - 1] : look_of(label, white_value);
      if (i < kMergeSpan)
        lower[i] = kLanes == 1 && below.at[i] == label ? upper[i] : look_of(below.at[i], white_value);
    }
    VOXSCOPE_UNROLL
    for (int i = 0; i < kMergeSpan; ++i) {
      offer(upper[i], upper[i + 1]);
      const bool offered = below.at[i] == upper[i + 1].label ||
                           (i > 0 && own.at[i] == own.at[i - 1] && below.at[i] == below.at[i - 1]);
      if (!offered) offer(upper[i], lower[i]);
    }
  }

  VOXSCOPE_HD void offer(const Look& a, const Look& b) const {
    if (a.label == b.label || a.label == 0 || b.label == 0) return;
    const int contrast = dot(a.colour - b.colour, a.colour - b.colour);
    // No product feeds a sum, so fused multiply-adds cannot make the backends differ.
    const float weight =
        static_cast<float>(a.area) * static_cast<float>(b.area) / static_cast<float>(a.area + b.area);
    if (weight * static_cast<float>(lesser(contrast, kMostContrast)) > limit) return;
    const bool a_is_larger = a.area != b.area ? a.area > b.area : a.first < b.first;
    const u64 choice =
        u64{bits_as<u32>(weight * static_cast<float>(contrast))} << 32 | (a_is_larger ? a.first : b.first);
    atomic_min(tables.choices + ((a_is_larger ? b.label : a.label) - 1), choice);
  }
};

/// Hands a row that has chosen to the one at which the choices end.
template <int kWords>
struct GatherRow {
  MergeTables<kWords> tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    u64 choice =
        atomic_read(tables.parents + row) == row ? tables.choices[row] : MergeTables<kWords>::kNoChoice;
    if (choice == MergeTables<kWords>::kNoChoice) return;
    const MergeSums<kWords> sums = tables.sums[row];
    const u32 first = tables.firsts[row];
    u32 end = row;
    for (u32 parent = row; parent != end || choice != MergeTables<kWords>::kNoChoice;) {
      end = parent != end ? parent : static_cast<u32>(choice);
      // Rows that come this way skip ahead, which halves a long chain at each step.
      atomic_write(tables.parents + row, end);
      parent = atomic_read(tables.parents + end);
      choice = tables.choices[end];
    }
    tables.add(end, sums);
    tables.is_first[first > end ? first : greater(first, atomic_min(tables.firsts + end, first))] = 0;
  }
};

/// Chooses the first row of each segment that is left.
struct ChooseMerged {
  const u8* is_first;
  RowCount count;

  VOXSCOPE_HD u32 operator()(u32 word) const {
    const u32 rows = count.rows();
    if (word * 32 >= rows) return 0;
    return ~alike(Pack<u8, 32>::load(is_first + word * 32), {}, u8{0}) &
           ~0U >> (32 - lesser(32U, rows - word * 32));
  }
};

struct NumberMerged {
  DeviceView<u32> labels;
  const u32 *parents, *firsts;
  Ranks ranks;

  VOXSCOPE_HD void operator()(int span, int y) const {
    auto own = Pack<u32, kMergeSpan>::load(labels.row(y) + span * kMergeSpan);
    VOXSCOPE_UNROLL
    for (u32& label : own.at) label = label != 0 ? ranks.number_of(firsts[parents[label - 1]]) : 0;
    own.store(labels.row(y) + span * kMergeSpan);
  }
};

}  // namespace voxscope
