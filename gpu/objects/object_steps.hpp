#pragma once

#include "core/results/objects.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/objects/array_lines.hpp"
#include "gpu/segment/links.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kObjectMask{"objects.mask", "mask", {16, 8}};
inline const NamedKernel kObjectSums{"objects.sums", "measure", {32, 4}};
inline const NamedKernel kObjectShards{"objects.shards", "measure", kTile};
inline const NamedKernel kObjectFilter{"objects.filter", "measure", kTile};
}  // namespace kernels

/// Writes a word's members: the elements within a range, or with `inverts` those outside it.
template <class T>
struct MarkMembers {
  ArrayView values;
  Range<T> range;
  bool inverts;
  Words words;

  VOXSCOPE_HD void operator()(int column, int y, int z) const {
    const int count = lesser(kWordPixels, values.size.x - column * kWordPixels);
    const std::byte* first = values.address({column * kWordPixels, y, z});
    u32 bits = 0;
    if (count == kWordPixels && values.strides.x == sizeof(T) &&
        (kLanes == 1 || reinterpret_cast<std::uintptr_t>(first) % 16 == 0)) {
      bits = within(Pack<T, kWordPixels>::load(reinterpret_cast<const T*>(first)));
    } else {
      for (int i = 0; i < count; ++i)
        bits |= (range.contains(element<T>(first, i * values.strides.x)) ? 1U : 0U) << i;
    }
    words.members[(z * values.size.y + y) * words.across + column] =
        inverts ? ~bits << (kWordPixels - count) >> (kWordPixels - count) : bits;
  }

  VOXSCOPE_HD u32 within(const Pack<T, kWordPixels>& pack) const {
#ifdef __CUDA_ARCH__
    u32 bits = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kWordPixels; ++i) bits |= (range.contains(pack.at[i]) ? 1U : 0U) << i;
    return bits;
#else
    Pack<u8, kWordPixels> flags;
    VOXSCOPE_LANES
    for (int i = 0; i < kWordPixels; ++i)
      flags.at[i] = (pack.at[i] >= range.low ? 255 : 0) & (pack.at[i] <= range.high ? 255 : 0);
    return bits_of(flags);
#endif
  }
};

/// Atomically. Nothing is read first, so a GPU's thread does not wait.
VOXSCOPE_HD void add_to(ObjectSums& total, const ObjectSums& part) {
  atomic_add(&total.voxels, part.voxels);
  atomic_add(&total.x, part.x);
  atomic_add(&total.y, part.y);
  if (part.z != 0) atomic_add(&total.z, part.z);
  if (part.xx + part.yy != 0) {
    atomic_add(&total.xx, part.xx);
    atomic_add(&total.xy, part.xy);
    atomic_add(&total.yy, part.yy);
  }
  if (part.total != 0) atomic_add(&total.total, part.total);
  atomic_max(&total.not_least, part.not_least);
  atomic_max(&total.greatest, part.greatest);
  VOXSCOPE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    atomic_max(total.not_low + axis, part.not_low[axis]);
    atomic_max(total.high + axis, part.high[axis]);
  }
}

/// Sums a piece of one line, and adds to the table only where it meets another object.
struct SumObjects {
  static constexpr bool kIsLean = true;
  static constexpr int kBatch = ArrayLines::kBatch;
  ArrayLines lines;
  ArrayView labels, values;  ///< The values may be without data.
  /// Each shard has `count` rows and a spare one. Threads that sum the same large object then rarely collide.
  ObjectSums* table;
  u32 count, shards;

  /// What a line has of one object so far, by position along it.
  struct Piece {
    u32 label = 0, voxels = 0, first = 0, last = 0, sum = 0;
    u64 squares = 0;
    double total = 0, least = HUGE_VAL, greatest = -HUGE_VAL;
  };

  VOXSCOPE_HD void operator()(int column, int row, int z) const {
    const Vec3i start = lines.start_of(column, row, z);
    const int begin = lines.runs_down ? start.y : start.x;
    const int length = lines.length_from(start);
    Piece piece;
    for (int done = 0; done < length; done += kBatch) {
      const int valid = lesser(kBatch, length - done);
      u32 own[kBatch];
      lines.load(labels, start, done, valid, own);
      u32 any = 0;
      VOXSCOPE_UNROLL
      for (const u32 label : own) any |= label;
      if (any == 0) continue;
      double brightness[kBatch]{};
      if (values.data != nullptr) lines.load(values, start, done, valid, brightness);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        if (own[i] == 0) continue;
        const u32 along = begin + done + i;
        if (own[i] != piece.label) {
          hand_in(piece, start);
          piece = {.label = own[i], .first = along};
        }
        ++piece.voxels, piece.last = along, piece.sum += along, piece.squares += u64{along} * along;
        piece.total += brightness[i];
        piece.least = lesser(piece.least, brightness[i]);
        piece.greatest = greater(piece.greatest, brightness[i]);
      }
    }
    hand_in(piece, start);
  }

  VOXSCOPE_HD void hand_in(const Piece& piece, Vec3i start) const {
    if (piece.label - 1 >= count) return;
    const u32 across = lines.runs_down ? start.x : start.y;
    const u32 z = start.z;
    const u64 voxels = piece.voxels;
    const u64 flat = labels.size.z == 1 ? 1 : 0;
    ObjectSums part{voxels,
                    piece.sum,
                    voxels * across,
                    voxels * z,
                    flat * piece.squares,
                    flat * piece.sum * across,
                    flat * voxels * across * across,
                    piece.total,
                    ~rank_of(piece.least),
                    rank_of(piece.greatest),
                    {~piece.first, ~across, ~z},
                    {piece.last, across, z}};
    if (lines.runs_down) {
      const auto exchange = [](auto& a, auto& b) {
        const auto held = a;
        a = b, b = held;
      };
      exchange(part.x, part.y), exchange(part.xx, part.yy);
      exchange(part.not_low[0], part.not_low[1]), exchange(part.high[0], part.high[1]);
    }
    add_to(table[((across + 37 * z) & (shards - 1)) * (count + 1) + piece.label - 1], part);
  }
};

/// Adds the other shards to the first.
struct MergeShards {
  ObjectSums* table;
  u32 count;

  VOXSCOPE_HD void operator()(int row, int other) const {
    if (const ObjectSums& part = table[(other + 1) * (count + 1) + row]; part.voxels != 0)
      add_to(table[row], part);
  }
};

struct RenumberVoxel {
  DeviceView<u32> labels;
  const u32* numbers;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    if (u32& label = labels(x, y, z); label != 0) label = numbers[label - 1];
  }
};

}  // namespace voxscope
