#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/depth/margins.hpp"
#include "gpu/segment/details.hpp"
#include "gpu/segment/ranks.hpp"
#include "gpu/segment/values/label_slots.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kValueFirsts{"values.firsts", "label", kTile};
inline const NamedKernel kValueMarks{"values.marks", "label", kLine};
inline const NamedKernel kValueRanks{"values.ranks", "label", kLine, kOneLine};
inline const NamedKernel kValueLabels{"values.labels", "label", kTile};
}  // namespace kernels

/// A hash table from each value to its first pixel. It starts as zeros.
struct ValueTable {
  LabelSlots slots;
  u32* not_firsts;  ///< The complement of the pixel's index, so that the earliest is the greatest.
  u32* wanted;      ///< How many values there are, or over half the slots if some found none.

  VOXSCOPE_HD void note(u32 value, u32 pixel) const {
    const int slot = slots.add(value, [&] { atomic_add(wanted, 1U); });
    if (slot != LabelSlots::kNone) return raise_to(not_firsts + slot, ~pixel);
    raise_to(wanted, 1U << (slots.bits - 1));
    atomic_add(wanted, 1U);
  }

  /// 0 for a value that found no slot.
  VOXSCOPE_HD u32 not_first_of(u32 value) const {
    for (int probe = 0; probe < LabelSlots::kMostProbes; ++probe)
      if (const u32 slot = slots.slot_of(value, probe); slots.labels[slot] == value) return not_firsts[slot];
    return 0;
  }
};

constexpr int kValueSpan = 4;

/// An image's values, which are 0 outside `area`.
template <class T>
struct ValuesWithin {
  DeviceView<const T> image;
  Rect area;

  VOXSCOPE_HD u32 operator()(int x, int y) const { return area.contains(x, y) ? image(x, y) : 0; }
};

template <class T>
struct NoteFirsts {
  ValuesWithin<T> values;
  ValueTable table;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 value = values(x, y);
    if (value != 0 && value != values(x - 1, y) && value != values(x, y - 1))
      table.note(value, y * values.image.extent.x + x);
  }
};

/// Sets the bit of a slot's first pixel.
struct MarkFirsts {
  ValueTable table;
  u32* marks;
  u32* host_wanted;

  VOXSCOPE_HD void operator()(int slot) const {
    if (slot == 0) *host_wanted = *table.wanted;
    const u32 first = ~table.not_firsts[slot];
    if (table.slots.labels[slot] != 0) atomic_or(marks + first / 32, 1U << (first % 32));
  }
};

struct ChooseMarked {
  const u32* marks;
  VOXSCOPE_HD u32 operator()(u32 word) const { return marks[word]; }
};

template <class T>
struct LabelValues {
  ValuesWithin<T> values;
  ValueTable table;
  Ranks ranks;
  DeviceView<u32> labels;

  VOXSCOPE_HD void operator()(int span, int y) const {
    Pack<u32, kValueSpan> numbers{};
    u32 latest = 0, number = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kValueSpan; ++i) {
      if (const u32 value = values(span * kValueSpan + i, y); value != latest) {
        const u32 not_first = value != 0 ? table.not_first_of(value) : 0;
        number = not_first != 0 ? ranks.number_of(~not_first) : 0;
        latest = value;
      }
      numbers.at[i] = number;
    }
    numbers.store(&labels(span * kValueSpan, y));
  }
};

/// Moves a source's masks as its picture has been moved, by the lens's correction and the mirror.
struct PlaceMasks {
  DeviceView<const u32> given;
  DeviceView<const Vec2i> remap;  ///< Without data if the picture is not corrected.
  bool mirror;
  DeviceView<const u8> allowed;  ///< As in an Area. It leaves out the margins.
  DeviceView<u32> placed;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec2i last{given.extent.x - 1, given.extent.y - 1};
    Vec2i at{mirror ? last.x - x : x, y};
    if (remap.data != nullptr) {
      const Vec2i place = remap(at.x, at.y);
      at = {clamped((place.x + kRemapOne / 2) / kRemapOne, 0, last.x),
            clamped((place.y + kRemapOne / 2) / kRemapOne, 0, last.y)};
    }
    placed(x, y) = allowed.data == nullptr || allowed(x, y) != 0 ? given(at.x, at.y) : 0;
  }
};

struct TallyMaskValue {
  using Sums = MaskValue;
  DeviceView<const u32> masks;

  VOXSCOPE_HD void add(Sums& own, int x, int y, u32 /*label*/) const { own.value = masks(x, y); }
  VOXSCOPE_HD static void merge(Sums& total, const Sums& own) { raise_to(&total.value, own.value); }
};

}  // namespace voxscope
