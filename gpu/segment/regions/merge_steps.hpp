#pragma once

#include "gpu/image/planes.hpp"
#include "gpu/segment/links.hpp"
#include "gpu/segment/ranks.hpp"
#include "gpu/segment/regions/borders.hpp"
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
inline const NamedKernel kMergeOffer{"merge.offer", "merge", {32, 4}, kWarpRows};
inline const NamedKernel kMergeGather{"merge.gather", "merge", kLine};
}  // namespace kernels

constexpr int kMergeSpan = 4;

template <int kWords>
struct StartRow {
  MergeTables<kWords> tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    tables.sums[row] = {};
    tables.firsts[row] = row;
    tables.is_first[row] = 255;
    tables.fates[row] = Fate::kUndecided;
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

/// Offers each segment at a tile's borders its larger neighbour. The first round lists the borders, and the
/// others keep those that still lie between two segments.
template <int kWords, bool kIsFirstRound>
struct OfferNeighbours {
  /// Contrast past this counts no more, so that even a vivid speck is absorbed.
  static constexpr float kMostContrast = 3 * (4 * 40) * (4 * 40);

  MergeTables<kWords> tables;
  DeviceView<const u32> labels;
  DeviceView<Border> borders;  ///< A row for each tile.
  DeviceView<u32> lengths;
  WhiteLevel white;
  float limit;

  VOXSCOPE_HD void operator()(int lane, int column, int band) const {
    if (lane >= kLanes) return;
    Border* const listed = borders.row(band * borders.extent.y + column);
    const auto white_value = static_cast<float>(white.value());
    BorderList list(listed, lane);
    if constexpr (kIsFirstRound) {
      list.find(labels, {column * BorderList::kColumns, band * BorderList::kRows}, tables.count.capacity);
      for (u32 index = lane; index < list.length(); index += kLanes) offer(listed[index], white_value);
    } else {
      const u32 length = lengths(column, band);
      Border coming = static_cast<u32>(lane) < length ? listed[lane] : Border{};
      for (u32 index = lane; index - lane < length; index += kLanes) {
        const Border border = index < length
                                  ? Border::between(tables.heir_of(coming.low), tables.heir_of(coming.high))
                                  : Border{};
        if (index + kLanes < length) coming = listed[index + kLanes];
        const bool is_repeat = repeats_a_lane(bits_as<u64>(border), lane);
        const bool is_kept = border.low != border.high && !is_repeat;
        meet_lanes();
        list.append_if(is_kept, border);
        if (is_kept) offer(border, white_value);
      }
    }
    if (lane == 0) lengths(column, band) = list.length();
  }

  /// The mean in whole quarter levels, plus a number so large that adding it does the rounding.
  VOXSCOPE_HD static Vec3f colour_of(const MergeSums<kWords>& sums, float white_value) {
    const float scale = 1020 / (static_cast<float>(sums.field(0)) * white_value);
    const auto mean = [&](int index) {
      return lesser(static_cast<float>(sums.field(index)) * scale, 1020) + 0x1p23F;
    };
    return {mean(1), mean(2), mean(3)};
  }

  VOXSCOPE_HD void offer(Border border, float white_value) const {
    const MergeSums<kWords> a = tables.sums[border.low], b = tables.sums[border.high];
    const u32 first_a = kIsFirstRound ? border.low : tables.firsts[border.low];
    const u32 first_b = kIsFirstRound ? border.high : tables.firsts[border.high];
    const auto area_a = static_cast<u32>(a.field(0)), area_b = static_cast<u32>(b.field(0));
    const Vec3f gap = colour_of(a, white_value) - colour_of(b, white_value);
    const float contrast = dot(gap, gap);
    // That sum is exact and no other has a product, so fused multiply-adds cannot make the backends differ.
    const float weight =
        static_cast<float>(area_a) * static_cast<float>(area_b) / static_cast<float>(area_a + area_b);
    if (weight * lesser(contrast, kMostContrast) > limit) return;

    const bool a_leads = area_a != area_b ? area_a > area_b : first_a < first_b;
    const Fate fate = Fate::to_join(a_leads ? first_a : first_b, weight * contrast);
    atomic_min(tables.fates + (a_leads ? border.high : border.low), fate.bits);
  }
};

/// Hands a row that has chosen to the one at which the choices end.
template <int kWords>
struct GatherRow {
  static constexpr int kCachedSteps = 32;

  MergeTables<kWords> tables;
  bool is_last;  ///< Then the rows of earlier rounds go there too, and the sums are of no more use.

  VOXSCOPE_HD void operator()(u32 row) const {
    const Fate own = tables.fate_of(row);
    if (!own.leads_on() || (own.is_gone() && !is_last)) return;
    const MergeSums<kWords> sums = is_last ? MergeSums<kWords>{} : tables.sums[row];
    const u32 first = tables.firsts[row];
    u32 end = row;
    Fate fate = own;
    // Most chains are short, and a stale step is still on the way.
    for (int step = 0; step < kCachedSteps && fate.leads_on(); ++step)
      fate = tables.fate_of(end = fate.next());
    for (;; fate = {atomic_read(tables.fates + end)}) {
      const bool has_arrived = !fate.leads_on();
      if (!has_arrived) end = fate.next();
      // Rows that come this way skip ahead, which halves a long chain at each step.
      atomic_write(tables.fates + row, Fate::gone_into(end).bits);
      if (has_arrived) break;
    }
    if (own.is_gone()) return;
    if (!is_last) tables.add(end, sums);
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

template <int kWords>
struct NumberMerged {
  DeviceView<u32> labels;
  MergeTables<kWords> tables;
  Ranks ranks;

  VOXSCOPE_HD void operator()(int span, int y) const {
    auto own = Pack<u32, kMergeSpan>::load(labels.row(y) + span * kMergeSpan);
    VOXSCOPE_UNROLL
    for (u32& label : own.at)
      label =
          label - 1 < tables.count.capacity ? ranks.number_of(tables.firsts[tables.heir_of(label - 1)]) : 0;
    own.store(labels.row(y) + span * kMergeSpan);
  }
};

}  // namespace voxscope
