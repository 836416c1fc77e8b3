#pragma once

#include "core/results/people.hpp"
#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// Gives all the pixels of a key one label, whether they touch or not. The labels are in raster order.

namespace voxscope {

namespace kernels {
inline const NamedKernel kPeopleFirsts{"people.firsts", "label", kTile};
inline const NamedKernel kPeopleLabels{"people.labels", "label", kTile};
inline const NamedKernel kPeopleKeys{"people.keys", "mask", kTile};
}  // namespace kernels

constexpr int kKeySpan = 16;
using KeySpan = Pack<u8, kKeySpan>;

struct CopyKeys {
  DeviceView<const u8> from;
  DeviceView<u8> to;

  VOXSCOPE_HD void operator()(int span, int y) const {
    KeySpan::load(&from(span * kKeySpan, y)).store(&to(span * kKeySpan, y));
  }
};

/// Notes each key's first pixel, as the complement of its index. So 0 is none, and the earliest is the
/// greatest.
struct FindFirsts {
  DeviceView<const u8> keys;
  Rect area;
  u32* firsts;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const KeySpan own = KeySpan::load(&keys(span * kKeySpan, y));
    u32 seen = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kKeySpan; ++i) {
      const int x = span * kKeySpan + i;
      if ((own.at[i] & ~seen) == 0 || !area.contains(x, y)) continue;
      seen |= own.at[i];
      raise_to(firsts + lowest_bit(own.at[i]), ~static_cast<u32>(y * keys.extent.x + x));
    }
  }
};

struct LabelKeys {
  static constexpr int kSpan = 4;
  DeviceView<const u8> keys;
  Rect area;
  const u32* firsts;
  DeviceView<u32> labels;
  u32 *count, *host_count;

  /// The keys whose entry is at least `first`.
  VOXSCOPE_HD u32 count_from(u32 first) const {
    u32 found = 0;
    VOXSCOPE_UNROLL
    for (int slot = 0; slot < kMostPeople; ++slot) found += firsts[slot] >= first ? 1 : 0;
    return found;
  }

  VOXSCOPE_HD void operator()(int span, int y) const {
    const auto own = Pack<u8, kSpan>::load(&keys(span * kSpan, y));
    Pack<u32, kSpan> numbers{};
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      if (own.at[i] != 0 && area.contains(span * kSpan + i, y))
        numbers.at[i] = count_from(firsts[lowest_bit(own.at[i])]);
    }
    numbers.store(&labels(span * kSpan, y));
    if (span == 0 && y == 0) *count = *host_count = count_from(1);
  }
};

}  // namespace voxscope
