#pragma once

#include "core/base/view.hpp"
#include "gpu/device/intrinsics.hpp"

// From coefficients to pixels. The integers and their rounding are those of libjpeg's defaults, so a frame
// has the same pixels whichever of the two decodes it.

namespace voxscope::jpeg {

VOXSCOPE_HD constexpr int zigzag_index(int x, int y) {
  const bool is_late = x + y > 7;
  const int diagonal = is_late ? 14 - x - y : x + y, along = diagonal % 2 == 1 ? y : x;
  const int before = diagonal * (diagonal + 1) / 2;
  return is_late ? 63 - before - (7 - along) : before + along;
}

/// The inverse DCT of eight values, in place, with cosines of 13 fractional bits.
template <int kStride, int kShift>
VOXSCOPE_HD void inverse_dct(int* values) {
  constexpr int kCosines[4][8] = {{8192, 11363, 10703, 9633, 8192, 6437, 4433, 2260},
                                  {8192, 9633, 4433, -2259, -8192, -11362, -10704, -6436},
                                  {8192, 6437, -4433, -11362, -8192, 2261, 10704, 9633},
                                  {8192, 2260, -10703, -6436, 8192, 9633, -4433, -11363}};
  int sums[4][2] = {};  // Of the even and the odd frequencies.
  VOXSCOPE_UNROLL
  for (int i = 0; i < 32; ++i) sums[i / 8][i % 2] += kCosines[i / 8][i % 8] * values[i % 8 * kStride];
  VOXSCOPE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int even = sums[i][0] + (1 << (kShift - 1));
    values[i * kStride] = (even + sums[i][1]) >> kShift;
    values[(7 - i) * kStride] = (even - sums[i][1]) >> kShift;
  }
}

/// Makes the samples of one block of one component.
struct TransformBlocks {
  const u16* coefficients;  ///< From the component's first block.
  Size2 blocks;             ///< Its own in an MCU.
  int mcu_blocks, mcus_across;
  u16 quanta[64];
  DeviceView<u8> plane;
  u32* is_damaged;

  VOXSCOPE_HD void operator()(int column, int row) const {
    const int mcu = row / blocks.height * mcus_across + column / blocks.width;
    const std::size_t block = mcu * mcu_blocks + row % blocks.height * blocks.width + column % blocks.width;
    const auto stored = Pack<u16, 64>::load(coefficients + block * 64);
    int values[64];
    float energy = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 64; ++i) {
      values[i] = static_cast<std::int16_t>(stored.at[zigzag_index(i % 8, i / 8)]) * quanta[i];
      energy += static_cast<float>(values[i]) * static_cast<float>(values[i]);
    }
    // Samples of 8 bits have a norm of 1024 at most, which rounding can double. Within that nothing
    // overflows.
    if (energy > 2048.0F * 2048.0F) return atomic_write(is_damaged, 1U);
    VOXSCOPE_UNROLL
    for (int x = 0; x < 8; ++x) inverse_dct<8, 11>(values + x);
    VOXSCOPE_UNROLL
    for (int y = 0; y < 8; ++y) {
      inverse_dct<1, 18>(values + 8 * y);
      Pack<u8, 8> samples;
      VOXSCOPE_UNROLL
      for (int x = 0; x < 8; ++x) samples.at[x] = static_cast<u8>(clamped(values[8 * y + x] + 128, 0, 255));
      samples.store(&plane(8 * column, 8 * row + y));
    }
  }
};

/// Interpolates the chroma of a few pixels, and converts them to BGR.
struct ConvertColours {
  static constexpr int kSpan = 4;
  DeviceView<const u8> luma, blue, red;  ///< Grey has no chroma.
  Size2 step;                            ///< Pixels to a chroma sample: 1x1, 2x1 or 2x2.
  Size2 chroma_size;                     ///< Without what fills the last blocks.
  DeviceView<u8> bgr;

  VOXSCOPE_HD int chroma_at(const DeviceView<const u8>& plane, int x, int y) const {
    if (plane.data == nullptr) return 128;
    if (step.width == 1) return plane(x, y);
    const auto beside = [](int at, int side) { return clamped(at / 2 + 2 * (at % 2) - 1, 0, side - 1); };
    const auto along = [&](int row) {
      return 3 * plane(x / 2, row) + plane(beside(x, chroma_size.width), row);
    };
    if (step.height == 1) return (along(y) + 1 + x % 2) >> 2;
    return (3 * along(y / 2) + along(beside(y, chroma_size.height)) + 8 - x % 2) >> 4;
  }

  VOXSCOPE_HD void operator()(int span, int y) const {
    Pack<u8, 3 * kSpan> pixels;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      const int x = span * kSpan + i, cb = chroma_at(blue, x, y) - 128, cr = chroma_at(red, x, y) - 128;
      const auto level = [&](int colour) {
        return static_cast<u8>(clamped(luma(x, y) + ((colour + (1 << 15)) >> 16), 0, 255));
      };
      pixels.at[3 * i] = level(116130 * cb);
      pixels.at[3 * i + 1] = level(-22554 * cb - 46802 * cr);
      pixels.at[3 * i + 2] = level(91881 * cr);
    }
    pixels.store(&bgr(3 * kSpan * span, y));
  }
};

}  // namespace voxscope::jpeg
