#pragma once

#include <array>

#include "gpu/core/colour_space.hpp"
#include "gpu/core/view.hpp"
#include "gpu/device/intrinsics.hpp"

namespace voxscope {

/// A frame's red, green and blue. A grey frame has one plane, three times over.
template <class T>
struct Planes {
  std::array<DeviceView<T>, 3> channel;

  VOXSCOPE_HD Size2 size() const { return channel[0].size(); }
  VOXSCOPE_HD bool grey() const { return channel[0].data == channel[1].data; }
  VOXSCOPE_HD int count() const { return grey() ? 1 : 3; }
  VOXSCOPE_HD Vec3i operator()(int x, int y) const {
    return {channel[0](x, y), channel[1](x, y), channel[2](x, y)};
  }
  VOXSCOPE_HD u32 luma_at(int x, int y) const {
    return luma(channel[0](x, y), channel[1](x, y), channel[2](x, y));
  }
  std::size_t bytes() const { return size().area() * sizeof(T) * count(); }

  template <class Const>
  operator Planes<Const>() const
    requires(std::is_same_v<Const, const T>)
  {
    return {{channel[0], channel[1], channel[2]}};
  }
};

/// The stored value that is shown as white: a given one, or the frame's maximum on the device.
struct WhiteLevel {
  u32 given = 255;
  const u32* measured = nullptr;

  VOXSCOPE_HD u32 value() const { return measured != nullptr ? greater(*measured, 1U) : given; }
  /// A stored value on the display's scale.
  VOXSCOPE_HD u8 shown(u32 stored) const { return lesser(255U, (stored * 255 + value() / 2) / value()); }
};

/// The extent of a kernel whose threads each take `span` pixels of a row.
constexpr Size3 in_spans(Size2 size, int span) { return {divide_up(size.width, span), size.height}; }

/// A span of a row, and the same span one pixel to the left and to the right. Edge pixels repeat.
template <class T, int kSpan>
struct Neighbours {
  Pack<T, kSpan> left, centre, right;

  VOXSCOPE_HD Neighbours(DeviceView<const T> plane, int x, int y) {
    const T* row = plane.row(y);
    const int last = plane.extent.x - 1;
    centre = Pack<T, kSpan>::load(row + x);
#ifndef __CUDA_ARCH__
    // A CPU loads unaligned vectors faster than it shifts them.
    if (x > 0 && x + kSpan <= last) {
      left = Pack<T, kSpan>::load(row + x - 1);
      right = Pack<T, kSpan>::load(row + x + 1);
      return;
    }
#endif
    left.at[0] = row[greater(x - 1, 0)];
    right.at[kSpan - 1] = row[lesser(x + kSpan, last)];
    if (x + kSpan - 1 > last) {
      VOXSCOPE_UNROLL
      for (int i = 1; i < kSpan; ++i) centre.at[i] = x + i > last ? right.at[kSpan - 1] : centre.at[i];
    }
    VOXSCOPE_UNROLL
    for (int i = 1; i < kSpan; ++i) {
      left.at[i] = centre.at[i - 1];
      right.at[i - 1] = centre.at[i];
    }
  }
};

template <class T>
VOXSCOPE_HD T distance(T a, T b) {
  return greater(a, b) - lesser(a, b);
}

}  // namespace voxscope
