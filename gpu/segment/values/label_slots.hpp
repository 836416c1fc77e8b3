#pragma once

#include "gpu/device/intrinsics.hpp"

namespace voxscope {

/// A hash set of labels, which threads fill together. It starts as zeros.
struct LabelSlots {
  static constexpr int kMostProbes = 32, kNone = -1;
  u32* labels;
  int bits;  ///< There are 2^`bits` slots. Labels below that have their own.

  VOXSCOPE_HD u32 slot_of(u32 label, int probe) const {
    constexpr u32 kGoldenRatio = 0x9E3779B1U;
    const u32 step = (label * kGoldenRatio >> (32 - bits)) | 1;
    return (label + (label >> bits) * kGoldenRatio + probe * step) & ((1U << bits) - 1);
  }

  /// The label's slot, or kNone if the set is too full. The first thread to bring a label calls `if_new`.
  template <class IfNew>
  VOXSCOPE_HD int add(u32 label, const IfNew& if_new) const {
    for (int probe = 0; probe < kMostProbes; ++probe) {
      const u32 slot = slot_of(label, probe);
      u32 owner = stale_read(labels + slot);
      if (owner == 0) owner = atomic_swap_if(labels + slot, 0U, label);
      if (owner == 0) if_new();
      if (owner == 0 || owner == label) return static_cast<int>(slot);
    }
    return kNone;
  }
};

}  // namespace voxscope
