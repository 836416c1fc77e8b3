#pragma once

#include <array>

#include "core/base/view.hpp"
#include "core/settings/colour_space.hpp"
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

/// The rows that one thread of a reduction covers before its atomics.
constexpr int kReductionRows = 32;
constexpr Size3 in_columns(Size2 size) { return {size.width, divide_up(size.height, kReductionRows)}; }

/// A span of a row, and the same span one pixel to the left and to the right. Edge pixels repeat.
template <class T, int kSpan>
struct Neighbours {
  Pack<T, kSpan> left, centre, right;

  VOXSCOPE_HD Neighbours(DeviceView<const T> plane, int x, int y) {
    const T* row = plane.row(y);
    const int last = plane.extent.x - 1;
#ifdef __CUDA_ARCH__
    // One aligned load, shifted a word at a time.
    constexpr int kBits = 8 * sizeof(T);
    constexpr int kWords = kSpan * kBits / 32;
    auto words = Pack<u32, kWords>::load(reinterpret_cast<const u32*>(row + x));
    const u32 before = u32{row[greater(x - 1, 0)]} << (32 - kBits);
    const u32 after = row[lesser(x + kSpan, last)] * (~0U / static_cast<T>(~0U));
    if (x + kSpan - 1 > last) {
      VOXSCOPE_UNROLL
      for (int i = 0; i < kWords; ++i) {
        const u32 beyond = __funnelshift_lc(0, ~0U, greater(0, (last + 1 - x) * kBits - 32 * i));
        words.at[i] = (words.at[i] & ~beyond) | (after & beyond);
      }
    }
    Pack<u32, kWords> to_left;
    Pack<u32, kWords> to_right;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kWords; ++i) {
      to_left.at[i] = __funnelshift_l(i > 0 ? words.at[i - 1] : before, words.at[i], kBits);
      to_right.at[i] = __funnelshift_r(words.at[i], i + 1 < kWords ? words.at[i + 1] : after, kBits);
    }
    left = bits_as<Pack<T, kSpan>>(to_left);
    centre = bits_as<Pack<T, kSpan>>(words);
    right = bits_as<Pack<T, kSpan>>(to_right);
#else
    // Three unaligned loads, from a padded copy at the ends of the row.
    T padded[kSpan + 2];
    const bool at_end = x == 0 || x + kSpan > last;
    for (int i = 0; at_end && i < kSpan + 2; ++i) padded[i] = row[clamped(x + i - 1, 0, last)];
    const T* first = at_end ? padded : row + x - 1;
    left = Pack<T, kSpan>::load(first);
    centre = Pack<T, kSpan>::load(first + 1);
    right = Pack<T, kSpan>::load(first + 2);
#endif
  }
};

template <class T>
VOXSCOPE_HD T distance(T a, T b) {
  return greater(a, b) - lesser(a, b);
}

}  // namespace voxscope
