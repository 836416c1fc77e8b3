#pragma once

#include "core/settings/settings.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/image/planes.hpp"

#include <array>

namespace voxscope {

// The steps before the threshold. They work in 16-bit integers, so both backends agree.

namespace kernels {
inline const NamedKernel kContrast{"contrast", "filter", kTile};
inline const NamedKernel kBlur{"blur", "filter", kTile};
inline const NamedKernel kExtremum{"extremum", "filter", kTile};
}  // namespace kernels

/// The grey value or luma, or how far the pixel is from the reference's.
template <class T>
struct ReadContrast {
  Planes<const T> frame;
  Planes<const T> reference;  ///< May be without data.
  bool darkness;              ///< Darker is higher.
  int fraction_bits;
  DeviceView<u16> values;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 luma = frame.luma_at(x, y);
    u32 value = darkness ? static_cast<T>(~luma) : luma;
    if (reference.channel[0].data != nullptr) {
      const u32 ground = reference.luma_at(x, y);
      value = darkness ? ground - lesser(ground, luma) : distance(ground, luma);
      if (!darkness && !frame.grey() && !reference.grey()) {
        VOXSCOPE_UNROLL
        for (int c = 0; c < 3; ++c)
          value = greater<u32>(value, distance(frame.channel[c](x, y), reference.channel[c](x, y)));
      }
    }
    values(x, y) = value << fraction_bits;
  }
};

/// A Gaussian along one axis. Edge pixels repeat.
struct BlurSpan {
  static constexpr int kSpan = 8;
  static constexpr int kSigmas = 3;
  DeviceView<const u16> from;
  DeviceView<u16> to;
  bool along_x;
  int radius;
  std::array<u32, kSigmas * kMaxSigma + 1> weights;  ///< From the centre outwards. Both sides add up to 2^16.

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kSpan;
    const bool is_clear = !along_x || (x >= radius && x + kSpan + radius <= from.extent.x);
    Pack<u32, kSpan> sums{};
    for (int step = -radius; step <= radius; ++step) {
      const u32 weight = weights[step < 0 ? -step : step];
      const u16* row = from.row(along_x ? y : clamped(y + step, 0, from.extent.y - 1));
      const int first = along_x ? x + step : x;
      if (is_clear) {
        VOXSCOPE_LANES
        for (int i = 0; i < kSpan; ++i) sums.at[i] += weight * row[first + i];
      } else {
        VOXSCOPE_UNROLL
        for (int i = 0; i < kSpan; ++i) sums.at[i] += weight * row[clamped(first + i, 0, from.extent.x - 1)];
      }
    }
    Pack<u16, kSpan> blurred;
    VOXSCOPE_LANES
    for (int i = 0; i < kSpan; ++i) blurred.at[i] = (sums.at[i] + (1U << 15)) >> 16;
    blurred.store(to.row(y) + x);
  }
};

/// The least or greatest of nine pixels that lie `stride` apart. Each pass can triple a square's side.
struct Extremum {
  DeviceView<const u16> from;
  DeviceView<u16> to;
  int stride;
  u32 flip;  ///< All ones for the least.

  VOXSCOPE_HD void operator()(int x, int y) const {
    const int left = greater(x - stride, 0);
    const int right = lesser(x + stride, from.extent.x - 1);
    u32 most = 0;
    VOXSCOPE_UNROLL
    for (int step = -1; step <= 1; ++step) {
      const u16* row = from.row(clamped(y + step * stride, 0, from.extent.y - 1));
      most = greater(greater(most, row[x] ^ flip), greater(row[left] ^ flip, row[right] ^ flip));
    }
    to(x, y) = most ^ flip;
  }
};

struct SubtractGround {
  DeviceView<const u16> ground;
  DeviceView<u16> values;
  VOXSCOPE_HD void operator()(int x, int y) const { values(x, y) -= lesser(values(x, y), ground(x, y)); }
};

struct KeepUpperHalf {
  DeviceView<const u16> values, peaks;
  DeviceView<u8> mask;
  VOXSCOPE_HD void operator()(int x, int y) const {
    mask(x, y) = 2 * values(x, y) > peaks(x, y) ? mask(x, y) : 0;
  }
};

}  // namespace voxscope
