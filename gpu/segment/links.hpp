#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// Labeling works on words: 32 pixels of a row, one bit each. A run is a stretch of a word's pixels
// that each join the one to their left.

namespace voxscope {

namespace kernels {
inline const NamedKernel kLabelLinks{"label.links", "label", {32, 4}};
}  // namespace kernels

constexpr int kWordPixels = 32;

/// The joins from a word's runs to earlier ones, less those that others imply.
struct alignas(16) Links {
  u32 left;  ///< 1 if its first pixel joins the word to the left.
  u32 up_left, up, up_right;

  VOXSCOPE_HD Links among(Links wanted) const {
    return {left & wanted.left, up_left & wanted.up_left, up & wanted.up, up_right & wanted.up_right};
  }
};

/// A frame's words, in raster order.
struct Words {
  u32* members;
  u32* starts;  ///< The first pixel of each run.
  Links* links;
  int across, down;

  VOXSCOPE_HD u32 count() const { return across * down; }
};

/// A bit for each of 32 flags, which are 0 or 255.
inline u32 bits_of(const Pack<u8, kWordPixels>& flags) {
#ifdef __SSE2__
  const auto half = [&](int first) {
    return static_cast<u32>(
        _mm_movemask_epi8(_mm_load_si128(reinterpret_cast<const __m128i*>(flags.at + first))));
  };
  return half(0) | half(16) << 16;
#else
  u32 bits = 0;
  for (int i = 0; i < kWordPixels; ++i) bits |= (flags.at[i] & 1U) << i;
  return bits;
#endif
}

/// A bit for each pair of pixels that differ by no more than `tolerance`.
template <class T>
VOXSCOPE_HD u32 alike(const Pack<T, kWordPixels>& a, const Pack<T, kWordPixels>& b, T tolerance) {
#ifdef __CUDA_ARCH__
  u32 bits = 0;
  if constexpr (sizeof(T) == 1) {
    const auto fours_a = bits_as<Pack<u32, 8>>(a);
    const auto fours_b = bits_as<Pack<u32, 8>>(b);
    // A byte's top bit gets the carry of adding 255 less the tolerance, and dot products gather those bits.
    constexpr u32 kTops = 0x80808080U;
    const u32 headroom = ~(tolerance * 0x01010101U);
    u32 eights[4]{};
    VOXSCOPE_UNROLL
    for (int i = 0; i < 8; ++i) {
      const u32 gaps = __vabsdiffu4(fours_a.at[i], fours_b.at[i]);
      const u32 sums = (gaps & ~kTops) + (headroom & ~kTops);
      const u32 carries = ((gaps & headroom) | (sums & (gaps | headroom))) & kTops;
      eights[i / 2] = __dp4a(carries, i % 2 == 0 ? 0x08040201U : 0x80402010U, eights[i / 2]);
    }
    bits = ~((eights[0] >> 7) + (eights[1] << 1) + (eights[2] << 9) + (eights[3] << 17));
  } else {
    VOXSCOPE_UNROLL
    for (int i = 0; i < kWordPixels; ++i) bits |= (distance(a.at[i], b.at[i]) <= tolerance ? 1U : 0U) << i;
  }
  return bits;
#else
  Pack<u8, kWordPixels> flags;
  VOXSCOPE_LANES
  for (int i = 0; i < kWordPixels; ++i) flags.at[i] = distance(a.at[i], b.at[i]) <= tolerance ? 255 : 0;
  return bits_of(flags);
#endif
}

/// A bit for each of the 32 columns from `x` on that lies in `area`.
VOXSCOPE_HD u32 columns_in(Rect area, int x) {
  const auto below = [](int count) {
    return static_cast<u32>((u64{1} << clamped(count, 0, kWordPixels)) - 1);
  };
  return below(area.right() - x) & ~below(area.left - x);
}

/// Finds a word's runs and links. Neighbours join if no plane differs by more than the tolerance.
template <class T, bool kIsGated = false>
struct FindLinks {
  Planes<const T> planes;
  T tolerance;
  bool zero_is_background;
  bool diagonals;
  Rect area;
  Words words;
  DeviceView<const u8> allowed{};  ///< If gated.

  VOXSCOPE_HD void operator()(int column, int y) const {
    const int x = column * kWordPixels;
    u32 members = y >= area.top && y < area.bottom() ? columns_in(area, x) : 0;
    u32 left = columns_in(area, x - 1);
    u32 up = y > area.top ? ~0U : 0;
    u32 up_left = diagonals ? up & left : 0;
    u32 up_right = diagonals ? up & columns_in(area, x + 1) : 0;
    u32 above_left = left;  // Where the pixel above joins its own left neighbour.
    bool above_goes_on = true;

    const auto compare = [&]<class Value>(DeviceView<const Value> plane, Value most, bool drops_zeros) {
      const Neighbours<Value, kWordPixels> own(plane, x, y);
      const Neighbours<Value, kWordPixels> above(plane, x, greater(y - 1, 0));
      if (drops_zeros) members &= ~alike(own.centre, {}, Value{0});
      left &= alike(own.centre, own.left, most);
      up &= alike(own.centre, above.centre, most);
      up_left &= alike(own.centre, above.left, most);
      up_right &= alike(own.centre, above.right, most);
      above_left &= alike(above.centre, above.left, most);
      above_goes_on &= distance(above.centre.at[kWordPixels - 1], above.right.at[kWordPixels - 1]) <= most;
    };
    if constexpr (kIsGated) compare(allowed, u8{0}, true);
    for (int plane = 0; plane < planes.count() && members != 0; ++plane)
      compare(planes.channel[plane], tolerance, zero_is_background);
    left &= members;
    up &= members;
    const u32 above_right = above_left >> 1 | (above_goes_on ? 1U << 31 : 0);

    // Two runs that touch need one union, not one a pixel.
    const u32 word = y * words.across + column;
    words.members[word] = members;
    words.starts[word] = members & (~left | 1U);
    words.links[word] = {left & 1U, up_left & members & ~(up & above_left) & ~(up << 1 & left),
                         up & ~(up << 1 & left & above_left),
                         up_right & members & ~(up & above_right) & ~((up & left) >> 1)};
  }
};

}  // namespace voxscope
