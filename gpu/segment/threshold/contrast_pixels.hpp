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
  bool only_brighter;
  int fraction_bits;
  DeviceView<u16> values;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 luma = frame.luma_at(x, y);
    u32 value = darkness ? static_cast<T>(~luma) : luma;
    if (reference.channel[0].data != nullptr) {
      const u32 ground = reference.luma_at(x, y);
      value = darkness ? ground - lesser(ground, luma)
                       : distance(only_brighter ? lesser(ground, luma) : ground, luma);
      if (!darkness && !only_brighter && !frame.grey() && !reference.grey()) {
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
  int axis;
  int radius;
  std::array<u32, kSigmas * kMaxSigma + 1> weights;  ///< From the centre outwards. Both sides add up to 2^16.

  VOXSCOPE_HD void operator()(int span, int y, int z) const {
    const bool along_x = axis == 0;
    const int x = span * kSpan;
    const bool is_clear = !along_x || (x >= radius && x + kSpan + radius <= from.extent.x);
    Pack<u32, kSpan> sums{};
    for (int step = -radius; step <= radius; ++step) {
      const u32 weight = weights[step < 0 ? -step : step];
      const u16* row = from.row(axis == 1 ? clamped(y + step, 0, from.extent.y - 1) : y,
                                axis == 2 ? clamped(z + step, 0, from.extent.z - 1) : z);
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
    blurred.store(to.row(y, z) + x);
  }
};

/// The least or greatest of nine pixels that lie `stride` apart. Each pass can triple a square's side.
struct Extremum {
  static constexpr int kSpan = 8;
  DeviceView<const u16> from;
  DeviceView<u16> to;
  Vec3i stride;  ///< One of y and z is 0.
  u16 flip;      ///< All ones for the least.

  VOXSCOPE_HD void operator()(int span, int y, int z) const {
    Pack<u16, kSpan> most{};
    VOXSCOPE_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      const u16* row = from.row(clamped(y + (cell / 3 - 1) * stride.y, 0, from.extent.y - 1),
                                clamped(z + (cell / 3 - 1) * stride.z, 0, from.extent.z - 1));
      const int first = span * kSpan + (cell % 3 - 1) * stride.x;
      if (first >= 0 && first + kSpan <= from.extent.x) {
        VOXSCOPE_LANES
        for (int i = 0; i < kSpan; ++i) most.at[i] = greater<u16>(most.at[i], row[first + i] ^ flip);
      } else {
        VOXSCOPE_UNROLL
        for (int i = 0; i < kSpan; ++i)
          most.at[i] = greater<u16>(most.at[i], row[clamped(first + i, 0, from.extent.x - 1)] ^ flip);
      }
    }
    VOXSCOPE_LANES
    for (int i = 0; i < kSpan; ++i) most.at[i] ^= flip;
    most.store(to.row(y, z) + span * kSpan);
  }
};

struct SubtractGround {
  DeviceView<const u16> ground;
  DeviceView<u16> values;
  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    values(x, y, z) -= lesser(values(x, y, z), ground(x, y, z));
  }
};

struct KeepUpperHalf {
  DeviceView<const u16> values, peaks;
  DeviceView<u8> mask;
  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    mask(x, y, z) = 2 * values(x, y, z) > peaks(x, y, z) ? mask(x, y, z) : 0;
  }
};

}  // namespace voxscope
