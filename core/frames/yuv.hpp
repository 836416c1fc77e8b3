#pragma once

#include "core/base/geometry.hpp"

namespace voxscope {

/// How a colour frame's bytes lie, if they are not blue, green and red yet. Both sides are then even.
enum class YuvPacking {
  None,
  Yuyv,  ///< Two pixels in four bytes.
  Nv12,  ///< Luma, and apart from it half as many rows of U and V in turns.
};

/// From Y, U and V to blue, green and red in fixed point. It can round as FFmpeg does, term by term, or as
/// OpenCV does, once; so a frame has the same pixels wherever it is converted.
struct YuvMatrix {
  int gains[3][3]{}, offsets[3][3]{};
  int term_bits = 0, sum_bits = 0;

  VOXSCOPE_HD u8 channel(int index, Vec3i yuv) const {
    int sum = 0;
    VOXSCOPE_UNROLL
    for (int term = 0; term < 3; ++term)
      sum += (gains[index][term] * yuv[term] + offsets[index][term]) >> term_bits;
    return static_cast<u8>(clamped(sum >> sum_bits, 0, 255));
  }
};

/// A pixel's Y, U and V. `chroma` is the row of NV12's second plane.
VOXSCOPE_HD Vec3i yuv_at(YuvPacking packing, const u8* row, const u8* chroma, int x) {
  const int pair = x & ~1;
  if (packing == YuvPacking::Nv12) return {row[x], chroma[pair], chroma[pair + 1]};
  return {row[2 * x], row[2 * pair + 1], row[2 * pair + 3]};
}

}  // namespace voxscope
