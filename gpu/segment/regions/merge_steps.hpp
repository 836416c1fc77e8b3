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
inline const NamedKernel kMergeSums{"merge.sums", "merge", {8, 16}};
inline const NamedKernel kMergeChoose{"merge.choose", "merge", {8, 16}};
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

  /// A segment that does not reach the pixels around the block is whole, and needs no atomics.
  VOXSCOPE_HD void operator()(int span, int band) const {
    constexpr int kPixels = kRows * kMergeSpan;
    const int x = span * kMergeSpan;
    u32 own[kPixels], around[2 * (kMergeSpan + kRows + 2)];
    MergeSums<kWords> parts[kPixels];
    int ring = 0;
    VOXSCOPE_UNROLL
    for (int row = -1; row <= kRows; ++row) {
      const int y = clamped(band * kRows + row, 0, labels.extent.y - 1);
      const bool exists = y == band * kRows + row;
      const auto line = Pack<u32, kMergeSpan>::load(labels.row(y) + x);
      around[ring++] = labels(greater(x - 1, 0), y);
      around[ring++] = labels(lesser(x + kMergeSpan, labels.extent.x - 1), y);
      if (row < 0 || row == kRows) {
        VOXSCOPE_UNROLL
        for (const u32 label : line.at) around[ring++] = label;
        continue;
      }
      const auto plane = [&](int c) { return Pack<T, kMergeSpan>::load(colours.channel[c].row(y) + x); };
      const auto red = plane(0), green = plane(1), blue = plane(2);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kMergeSpan; ++i) {
        own[row * kMergeSpan + i] = exists && x + i < labels.extent.x ? line.at[i] : 0;
        parts[row * kMergeSpan + i] = MergeSums<kWords>::of_pixel({red.at[i], green.at[i], blue.at[i]});
      }
    }
    VOXSCOPE_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const u32 label = own[i];
      if (label - 1 >= tables.count.capacity) continue;
      VOXSCOPE_UNROLL
      for (int later = i + 1; later < kPixels; ++later)
        if (own[later] == label) parts[i].add(parts[later]), own[later] = 0;
      bool is_whole = true;
      VOXSCOPE_UNROLL
      for (const u32 other : around) is_whole = is_whole && other != label;
      if (is_whole) {
        tables.sums[label - 1] = parts[i];
      } else if (i == 0) {
        tables.add(label - 1, parts[i]);
      } else {
        hand_in(label, parts[i]);
      }
    }
  }

  VOXSCOPE_HD void hand_in(u32 label, const MergeSums<kWords>& part) const {
    if (label - 1 >= tables.count.capacity) return;
    VOXSCOPE_UNROLL
    for (int word = 0; word < kWords; ++word)
      atomic_add(tables.sums[label - 1].words + word, part.words[word]);
  }
};

/// Also brings the labels up to date, so that each is one step from a living row in the next round.
template <int kWords, bool kIsDense>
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
    u32 row, first, area;
    Vec3i colour;  ///< The mean, in quarter levels.
  };

  VOXSCOPE_HD u32 merged(u32 label) const {
    if (label - 1 >= tables.count.capacity) return 0;
    return merged_labels.data != nullptr ? tables.parents[label - 1] + 1 : label;
  }

  VOXSCOPE_HD Look look_of(u32 label, float white_value) const {
    const u32 row = label - 1;
    const MergeSums<kWords> sums = tables.sums[row];
    const float scale = 1020 / (static_cast<float>(sums.field(0)) * white_value);
    const auto mean = [&](int index) {
      return static_cast<int>(rintf(lesser(static_cast<float>(sums.field(index)) * scale, 1020)));
    };
    return {row,
            merged_labels.data != nullptr ? tables.firsts[row] : row,
            static_cast<u32>(sums.field(0)),
            {mean(1), mean(2), mean(3)}};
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

    // Side 2i is to the right of pixel i, and side 2i + 1 below it.
    constexpr int kSides = 2 * kMergeSpan;
    u32 low[kSides], high[kSides];
    u32 borders = 0;
    VOXSCOPE_UNROLL
    for (int side = 0; side < kSides; ++side) {
      const int i = side / 2;
      const u32 other = side % 2 == 1 ? below.at[i] : (i + 1 < kMergeSpan ? own.at[i + 1] : next);
      low[side] = lesser(own.at[i], other), high[side] = greater(own.at[i], other);
      if (low[side] != 0 && low[side] != high[side]) borders |= 1U << side;
    }
    const auto white_value = static_cast<float>(white.value());
    if constexpr (kIsDense) {
      VOXSCOPE_UNROLL
      for (int side = 0; side < kSides; ++side) {
        bool is_new = (borders >> side & 1U) != 0;
        VOXSCOPE_UNROLL
        for (int earlier = greater(0, side - 2); earlier < side; ++earlier)
          is_new = is_new && (low[earlier] != low[side] || high[earlier] != high[side]);
        if (is_new) offer(look_of(low[side], white_value), look_of(high[side], white_value));
      }
    } else {
      // One turn for each pair of segments. A turn for each side would have a warp take nearly all of them.
      while (borders != 0) {
        u32 a = 0, b = 0;
        VOXSCOPE_UNROLL
        for (int side = 0; side < kSides; ++side)
          if ((borders >> side & 1U) != 0) a = low[side], b = high[side];
        VOXSCOPE_UNROLL
        for (int side = 0; side < kSides; ++side)
          if (low[side] == a && high[side] == b) borders &= ~(1U << side);
        offer(look_of(a, white_value), look_of(b, white_value));
      }
    }
  }

  VOXSCOPE_HD void offer(const Look& a, const Look& b) const {
    const int contrast = dot(a.colour - b.colour, a.colour - b.colour);
    // No product feeds a sum, so fused multiply-adds cannot make the backends differ.
    const float weight =
        static_cast<float>(a.area) * static_cast<float>(b.area) / static_cast<float>(a.area + b.area);
    if (weight * static_cast<float>(lesser(contrast, kMostContrast)) > limit) return;
    const u64 cost = u64{bits_as<u32>(weight * static_cast<float>(contrast))} << 32;
    const bool a_leads = a.area != b.area ? a.area > b.area : a.first < b.first;
    atomic_min(tables.choices + (a_leads ? b.row : a.row), cost | (a_leads ? a.first : b.first));
  }
};

/// Hands a row that has chosen to the one at which the choices end.
template <int kWords>
struct GatherRow {
  MergeTables<kWords> tables;
  int variant;

  VOXSCOPE_HD void operator()(u32 row) const {
    u64 choice =
        atomic_read(tables.parents + row) == row ? tables.choices[row] : MergeTables<kWords>::kNoChoice;
    if (choice == MergeTables<kWords>::kNoChoice) return;
    const MergeSums<kWords> sums = tables.sums[row];
    const u32 first = tables.firsts[row];
    u32 end = row;
    u32 parent = row;
#ifdef __CUDA_ARCH__
    for (int step = 0; step < variant && (parent != end || choice != MergeTables<kWords>::kNoChoice);
         ++step) {
      end = parent != end ? parent : static_cast<u32>(choice);
      parent = tables.parents[end];
      choice = tables.choices[end];
    }
    if (end != row) tables.parents[row] = end;
#endif
    for (; parent != end || choice != MergeTables<kWords>::kNoChoice;) {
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
