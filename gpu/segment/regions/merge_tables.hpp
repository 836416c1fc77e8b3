#pragma once

#include "gpu/device/for_each.hpp"
#include "gpu/device/intrinsics.hpp"

namespace voxscope {

/// A segment's area and its totals of red, green and blue. In two words each has 32 bits, and adding them
/// takes half the atomics; four words hold any.
template <int kWords>
struct alignas(16) MergeSums {
  u64 words[kWords];

  VOXSCOPE_HD static MergeSums of_pixel(Vec3i colour) {
    const auto [red, green, blue] = colour.as<u64>();
    if constexpr (kWords == 4) {
      return {{1, red, green, blue}};
    } else {
      return {{1 | red << 32, green | blue << 32}};
    }
  }

  VOXSCOPE_HD auto field(int index) const {
    if constexpr (kWords == 4) {
      return words[index];
    } else {
      return static_cast<u32>(words[index / 2] >> (32 * (index % 2)));
    }
  }

  VOXSCOPE_HD void add(const MergeSums& part) {
    VOXSCOPE_UNROLL
    for (int word = 0; word < kWords; ++word) words[word] += part.words[word];
  }
};

/// What becomes of a row. One word holds it all, so that each step along a chain of rows is one load.
struct Fate {
  static constexpr u64 kUndecided = ~u64{0};
  static constexpr u32 kGone = ~0U - 1;

  u64 bits;

  /// The least is the cheapest.
  VOXSCOPE_HD static Fate to_join(u32 row, float cost) { return {u64{bits_as<u32>(cost)} << 32 | row}; }
  VOXSCOPE_HD static Fate gone_into(u32 row) { return {u64{kGone} << 32 | row}; }

  VOXSCOPE_HD bool leads_on() const { return next() != ~0U; }
  VOXSCOPE_HD bool is_gone() const { return bits >> 32 == kGone; }
  VOXSCOPE_HD u32 next() const { return static_cast<u32>(bits); }
};

/// Row i begins as fine segment i + 1. When segments merge, the row of the largest lives on.
template <int kWords>
struct MergeTables {
  MergeSums<kWords>* sums;
  u64* fates;
  u32* firsts;   ///< The lowest row in a living one, which breaks ties and gives the final order.
  u8* is_first;  ///< 255 while a row is that of its segment.
  RowCount count;

  VOXSCOPE_HD Fate fate_of(u32 row) const { return {stale_read(fates + row)}; }

  /// For a row that lived before the latest round, the one that holds it now.
  VOXSCOPE_HD u32 heir_of(u32 row) const {
    const Fate fate = fate_of(row);
    return fate.is_gone() ? fate.next() : row;
  }

  /// Atomically. The threads of a warp that add to the same row as its first do so as one, since a large
  /// segment would have them all wait in turn.
  VOXSCOPE_HD void add(u32 row, MergeSums<kWords> part) const {
#if __CUDA_ARCH__ >= 800
    const u32 active = __activemask();
    const int leader = lowest_bit(active);
    const u32 together = __ballot_sync(active, row == __shfl_sync(active, row, leader));
    u32 lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    if (count_bits(together) > 2 && (together >> lane & 1U) != 0) {
      VOXSCOPE_UNROLL
      for (u64& word : part.words) {
        // In pieces that cannot overflow.
        constexpr u32 kPiece = (1U << 22) - 1;
        word = u64{__reduce_add_sync(together, static_cast<u32>(word) & kPiece)} +
               (u64{__reduce_add_sync(together, static_cast<u32>(word >> 22) & kPiece)} << 22) +
               (u64{__reduce_add_sync(together, static_cast<u32>(word >> 44))} << 44);
      }
      if (static_cast<int>(lane) != leader) return;
    }
#endif
    VOXSCOPE_UNROLL
    for (int word = 0; word < kWords; ++word) atomic_add(sums[row].words + word, part.words[word]);
  }
};

}  // namespace voxscope
