#pragma once

#include "gpu/device/intrinsics.hpp"
#include "gpu/objects/array_lines.hpp"

// For labels from elsewhere, which may be any numbers.

namespace voxscope {

struct alignas(32) LabelCensus {
  u32 count, greatest;
  u32 overflowed;
};

/// Collects the labels that occur in a hash set of 2^`bits` slots. Those below that have their own slots.
struct CollectLabels {
  static constexpr int kMostProbes = 32;
  ArrayLines lines;
  ArrayView labels;
  u32* slots;
  int bits;
  LabelCensus* census;

  VOXSCOPE_HD void operator()(int column, int row, int z) const {
    u32 latest = 0;
    lines.walk(labels, lines.start_of(column, row, z), [&](Vec3i /*at*/, u32 label) {
      if (label != 0 && label != latest) add(latest = label);
    });
  }

  VOXSCOPE_HD void add(u32 label) const {
    constexpr u32 kGoldenRatio = 0x9E3779B1U;
    const u32 step = (label * kGoldenRatio >> (32 - bits)) | 1;
    u32 at = label + (label >> bits) * kGoldenRatio;
    for (int probe = 0; probe < kMostProbes; ++probe, at += step) {
      u32* slot = slots + (at & ((1U << bits) - 1));
      u32 owner = stale_read(slot);
      if (owner == 0) owner = atomic_swap_if(slot, 0U, label);
      if (owner == 0) atomic_add(&census->count, 1U), raise_to(&census->greatest, label);
      if (owner == 0 || owner == label) return;
    }
    atomic_write(&census->overflowed, 1U);
  }
};

/// Replaces each label by its place, from 1, among all those that occur.
struct RankLabels {
  ArrayLines lines;
  ArrayView labels;
  DeviceView<const u32> sorted;
  DeviceView<u32> ranks;

  VOXSCOPE_HD void operator()(int column, int row, int z) const {
    u32 latest = 0, rank = 0;
    lines.walk(labels, lines.start_of(column, row, z), [&](Vec3i at, u32 label) {
      if (label != latest) rank = count_up_to(latest = label);
      ranks(at.x, at.y, at.z) = rank;
    });
  }

  VOXSCOPE_HD u32 count_up_to(u32 label) const {
    u32 low = 0;
    for (u32 high = sorted.extent.x; low < high;) {
      const u32 middle = (low + high) / 2;
      sorted[middle] <= label ? low = middle + 1 : high = middle;
    }
    return low;
  }
};

}  // namespace voxscope
