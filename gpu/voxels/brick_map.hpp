#pragma once

#include "gpu/device/bounds.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/voxels/octree.hpp"

// Voxels in a space without bounds: bricks of 8x8x8 that a hash table finds by their position (Nießner et
// al., 2013).

namespace voxscope {

namespace kernels {
inline const NamedKernel kBricksRehash{"bricks.rehash", "world", kLine};
}  // namespace kernels

/// Where the bricks lie, in bricks.
struct BrickCensus {
  u32 count, has_overflowed;
  Bounds bounds;
  double sums[3], squares[3];

  VOXSCOPE_HD void add(Vec3i brick) {
    bounds.add(brick.as<float>(), brick.as<float>());
    for (int axis = 0; axis < 3; ++axis) {
      atomic_add(sums + axis, static_cast<double>(brick[axis]));
      atomic_add(squares + axis, static_cast<double>(brick[axis]) * brick[axis]);
    }
  }
};

struct BrickMap {
  static constexpr int kShift = 3, kSide = 8, kRows = kSide * kSide, kVoxels = kSide * kRows;
  static constexpr int kMaskWords = kVoxels / 32;
  static constexpr int kSlotBits = 22;
  static constexpr u32 kNone = (1U << kSlotBits) - 1;
  /// The most voxels from the origin along any axis.
  static constexpr float kReach = 6e7F;

  u64* table;  ///< A brick's key above its slot, or 0.
  u32 table_mask, capacity;
  Vec3i* places;  ///< By slot.
  u32* solid;     ///< By slot, a bit for each voxel.
  BrickCensus* census;

  VOXSCOPE_HD static bool reaches(Vec3f voxel) {
    return fabsf(voxel.x) < kReach && fabsf(voxel.y) < kReach && fabsf(voxel.z) < kReach;
  }
  VOXSCOPE_HD static int index_of(Vec3i voxel) {
    return (voxel.z & 7) << 6 | (voxel.y & 7) << 3 | (voxel.x & 7);
  }
  VOXSCOPE_HD static Vec3i offset_of(int index) { return {index & 7, index >> 3 & 7, index >> 6}; }

  /// Its slot, or kNone.
  VOXSCOPE_HD u32 find(Vec3i brick) const {
    const u64 key = key_of(brick);
    for (u32 probe = 0, start = hash_of(key); probe < kMostProbes; ++probe) {
      const u64 entry = table[(start + probe) & table_mask];
      if ((entry & ~u64{kNone}) == key) return entry & kNone;
      if (entry == 0) break;
    }
    return kNone;
  }

  /// Gives a brick a slot if it has none. It can be found once the kernel has ended.
  VOXSCOPE_HD void claim(Vec3i brick) const {
    u64* const entry = take_entry(brick, kNone);
    if (entry == nullptr) return;
    const u32 slot = atomic_add(&census->count, 1U);
    if (slot >= capacity) return raise_to(&census->has_overflowed, 1U);
    atomic_min(entry, key_of(brick) | slot);
    places[slot] = brick;
    census->add(brick);
  }

  /// Null if the brick has an entry already, or there is no room.
  VOXSCOPE_HD u64* take_entry(Vec3i brick, u32 slot) const {
    const u64 key = key_of(brick);
    for (u32 probe = 0, start = hash_of(key); probe < kMostProbes; ++probe) {
      u64* const entry = table + ((start + probe) & table_mask);
      u64 found = atomic_read(entry);
      if (found == 0 && slot == kNone && atomic_read(&census->count) >= capacity) break;
      if (found == 0) found = atomic_swap_if(entry, u64{0}, key | slot);
      if (found == 0) return entry;
      if ((found & ~u64{kNone}) == key) return nullptr;
    }
    raise_to(&census->has_overflowed, 1U);
    return nullptr;
  }

 private:
  static constexpr u32 kMostProbes = 256;

  /// 41 bits. Bricks within 12,000 of each other never share them, and any other two once in 2^41.
  VOXSCOPE_HD static u64 key_of(Vec3i brick) {
    const Vec3<u64> at = brick.as<u64>();
    return (at.x + at.y * 0x1192D5DB79B + at.z * 0x5C959F3A51) << kSlotBits | u64{1} << 63;
  }
  VOXSCOPE_HD static u32 hash_of(u64 key) {
    const u64 mixed = (key >> kSlotBits) * 0x9E3779B97F4A7C15;
    return static_cast<u32>((mixed ^ mixed >> 32) * 0xD1B54A32D192ED03 >> 32);
  }
};

struct RehashBrick {
  BrickMap map;

  VOXSCOPE_HD void operator()(int slot) const { map.take_entry(map.places[slot], slot); }
};

/// A box of the solid voxels, as the octree's builder takes it.
struct HashedShape {
  BrickMap map;
  Vec3i origin;  ///< In voxels, a multiple of kBrickSide.

  VOXSCOPE_HD bool may_fill(Vec3i brick) const {
    const Vec3i first = shifted(origin, BrickMap::kShift) + brick * 2;
    for (int part = 0; part < 8; ++part)
      if (map.find(first + Vec3i{part & 1, part >> 1 & 1, part >> 2}) != BrickMap::kNone) return true;
    return false;
  }

  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    const Vec3i corner = origin + leaf * kLeafSide;
    const u32 slot = map.find(shifted(corner, BrickMap::kShift));
    if (slot == BrickMap::kNone) return 0;
    // A word is four rows of eight voxels, of which the leaf has one half.
    const u32* words = map.solid + slot * BrickMap::kMaskWords + BrickMap::index_of(corner) / 32;
    u64 mask = 0;
    VOXSCOPE_UNROLL
    for (int layer = 0; layer < kLeafSide; ++layer) {
      u32 bits = words[2 * layer] >> (corner.x & 4) & 0x0F0F0F0FU;
      bits = (bits | bits >> 4) & 0x00FF00FFU;
      mask |= u64{(bits | bits >> 8) & 0xFFFFU} << (16 * layer);
    }
    return mask;
  }
};

}  // namespace voxscope
