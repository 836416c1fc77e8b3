#pragma once

#include "gpu/objects/array_lines.hpp"
#include "gpu/segment/values/label_slots.hpp"

// For labels from elsewhere, which may be any numbers.

namespace voxscope {

struct alignas(32) LabelCensus {
  u32 count, greatest;
  u32 overflowed;
};

/// Collects the labels that occur.
struct CollectLabels {
  ArrayLines lines;
  ArrayView labels;
  LabelSlots slots;
  LabelCensus* census;

  VOXSCOPE_HD void operator()(int column, int row, int z) const {
    u32 latest = 0;
    lines.walk(labels, lines.start_of(column, row, z), [&](Vec3i /*at*/, u32 label) {
      if (label == 0 || label == latest) return;
      latest = label;
      const auto count = [&] { atomic_add(&census->count, 1U), raise_to(&census->greatest, label); };
      if (slots.add(label, count) == LabelSlots::kNone) atomic_write(&census->overflowed, 1U);
    });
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
