#pragma once

#include "gpu/depth/margins.hpp"
#include "gpu/depth/matching.hpp"

// What turns the winners of the matching into a whole map.

namespace voxscope {

namespace kernels {
inline const NamedKernel kStereoCheck{"stereo.check", "stereo", kTile};
inline const NamedKernel kStereoSpeckles{"stereo.speckles", "stereo", kTile};
inline const NamedKernel kStereoFill{"stereo.fill", "stereo", kTile};
}  // namespace kernels

/// The left-right check: drops a match whose pixel in the right image prefers another, and one in a margin.
struct CheckSides {
  DeviceView<const u32> right_keys;
  int least;
  Margins left, right;
  DeviceView<u16> disparities;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if (disparities(x, y) == kNoDisparity) return;
    const int own = (disparities(x, y) + kDisparityOne / 2 - 1) / kDisparityOne;
    const int other = x - least - own;
    if (distance(static_cast<int>(~right_keys(other, y) & 0xFFFF), own) > 1 || left.contain(x, y) ||
        right.contain(other, y))
      disparities(x, y) = kNoDisparity;
  }
};

/// Counts the pixels of each patch of like disparity, as far as that matters.
struct CountPatches {
  static constexpr int kRows = 8;
  DeviceView<const u32> labels;
  u32 least;
  u32* sizes;

  VOXSCOPE_HD void operator()(int x, int band) const {
    const int end = lesser((band + 1) * kRows, labels.extent.y);
    u32 run = 0;
    for (int y = band * kRows; y < end; ++y) {
      const u32 label = labels(x, y);
      ++run;
      if (y + 1 < end && labels(x, y + 1) == label) continue;
      if (atomic_read(sizes + label) < least) atomic_add(sizes + label, run);
      run = 0;
    }
  }
};

/// Gives a bit to each pixel that has a disparity and is no speckle. A byte holds eight.
struct KeepPatches {
  static constexpr int kSpan = 8;
  DeviceView<const u16> disparities;
  DeviceView<const u32> labels;
  const u32* sizes;
  u32 least;
  DeviceView<u8> kept;

  VOXSCOPE_HD void operator()(int span, int y) const {
    u32 bits = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      const int x = span * kSpan + i;
      if (x < labels.extent.x && disparities(x, y) != kNoDisparity && sizes[labels(x, y)] >= least)
        bits |= 1U << i;
    }
    kept(span, y) = bits;
  }
};

/// A hole is mostly background that one eye cannot see, so it takes the farther of its row's neighbours.
struct FillHoles {
  DeviceView<const u16> disparities;
  DeviceView<const u8> kept;
  Margins margins;
  DeviceView<u16> filled;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if (margins.contain(x, y)) {
      filled(x, y) = kNoDisparity;
      return;
    }
    const auto word_at = [&](int word) {
      return Pack<u32, 1>::load(reinterpret_cast<const u32*>(kept.row(y)) + word).at[0];
    };
    int left = x / 32, right = left;
    u32 before = word_at(left) & ~0U >> (31 - x % 32);
    u32 after = word_at(right) & ~0U << (x % 32);
    while (before == 0 && left > 0) before = word_at(--left);
    while (after == 0 && 32 * (right + 1) < filled.extent.x) after = word_at(++right);
    filled(x, y) = lesser(before != 0 ? disparities(32 * left + highest_bit(before), y) : kNoDisparity,
                          after != 0 ? disparities(32 * right + lowest_bit(after), y) : kNoDisparity);
  }
};

}  // namespace voxscope
