#pragma once

#include "gpu/image/planes.hpp"

// A mask holds a key a pixel: 0 for background, else one bit, which for classes is the class's.
// Only its part inside the region of interest means anything.

namespace voxscope {

/// The threshold in force: a given one, or Otsu's on the device.
struct ThresholdRange {
  Range<int> given;
  const Range<int>* chosen = nullptr;

  VOXSCOPE_HD Range<int> value() const { return chosen != nullptr ? *chosen : given; }
};

template <class T>
struct ThresholdSpan {
  static constexpr int kSpan = 16;
  Planes<const T> planes;
  ThresholdRange threshold;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kSpan;
    auto values = Pack<T, kSpan>::load(planes.channel[0].row(y) + x);
    if (!planes.grey()) {
      const auto green = Pack<T, kSpan>::load(planes.channel[1].row(y) + x);
      const auto blue = Pack<T, kSpan>::load(planes.channel[2].row(y) + x);
      VOXSCOPE_LANES
      for (int i = 0; i < kSpan; ++i)
        values.at[i] = static_cast<T>(luma(values.at[i], green.at[i], blue.at[i]));
    }
    // In the samples' own type, which lets a CPU compare a whole span at once.
    const Range<int> range = threshold.value();
    const int most = static_cast<T>(~0U);
    const u8 key = range.low <= lesser(range.high, most) && range.high >= 0 ? 1 : 0;
    const auto low = static_cast<T>(greater(range.low, 0));
    const auto width = static_cast<T>(lesser(range.high, most) - low);
    Pack<u8, kSpan> keys;
    VOXSCOPE_LANES
    for (int i = 0; i < kSpan; ++i) keys.at[i] = static_cast<T>(values.at[i] - low) <= width ? key : 0;
    keys.store(mask.row(y) + x);
  }
};

struct ClassifyPixel {
  Planes<const u8> planes;
  const ColourTables* tables;
  std::array<ColourBox, kMaxClasses> boxes;
  int classes;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i rgb = planes(x, y);
    Vec3i colour = rgb;
    ColourSpace space = ColourSpace::Rgb;
    u8 key = 0;
    for (int i = 0; i < classes && key == 0; ++i) {
      if (boxes[i].space != space) colour = tables->convert(boxes[i].space, rgb);
      space = boxes[i].space;
      if (boxes[i].contains(colour)) key = 1U << i;
    }
    mask(x, y) = key;
  }
};

/// Erodes or dilates every key's bit along one axis. Pixels outside the area do not count.
struct MorphPixel {
  DeviceView<const u8> from;
  DeviceView<u8> to;
  Rect area;
  int radius;
  bool along_x;
  bool dilate;
  /// Set for the last pass of a closing, which may only fill background, with one class.
  DeviceView<const u8> original;

  VOXSCOPE_HD void operator()(int column, int row) const {
    const int x = area.left + column;
    const int y = area.top + row;
    const int along = along_x ? column : row;
    const int before = lesser(radius, along);
    const int after = lesser(radius, (along_x ? area.width : area.height) - 1 - along);
    const std::ptrdiff_t step = along_x ? 1 : static_cast<std::ptrdiff_t>(from.pitch);
    const u8* centre = &from(x, y);
    u32 any = 0;
    u32 all = 0xFF;
    for (int i = -before; i <= after; ++i) {
      any |= centre[i * step];
      all &= centre[i * step];
    }
    u32 key = dilate ? any : all;
    if (original.data != nullptr) key = original(x, y) != 0 ? original(x, y) : key & -key;
    to(x, y) = key;
  }
};

/// Bins the values that a threshold tests: each in its own bin, or on the display's scale.
template <class T>
struct BinValues {
  Planes<const T> planes;
  Rect area;
  bool as_shown;
  WhiteLevel white;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int /*z*/, const Count& count) const {
    const u32 value = planes.luma_at(area.left + x, area.top + y);
    count(as_shown ? white.shown(value) : static_cast<int>(value));
  }
};

}  // namespace voxscope
