#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kExtremes{"extremes", "split", kTile};
inline const NamedKernel kQuantise{"quantise", "split", kTile};
inline const NamedKernel kSplit{"split", "split", {64, 4}};
inline const NamedKernel kNarrow{"narrow", "split", kTile};
}  // namespace kernels

/// Splits interleaved BGR, or copies grey. A thread moves 16 bytes a plane, so that every access is
/// one full vector.
template <class T, int kChannels>
struct SplitSpan {
  static constexpr int kSpan = 16 / sizeof(T);
  DeviceView<const T> frame;
  Planes<T> planes;
  bool mirror;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kSpan;
    const auto pixels =
        mirror ? mirrored(x, y) : Pack<T, kSpan * kChannels>::load(frame.row(y) + x * kChannels);
    VOXSCOPE_UNROLL
    for (int channel = 0; channel < kChannels; ++channel) {
      Pack<T, kSpan> plane;
      VOXSCOPE_UNROLL
      for (int i = 0; i < kSpan; ++i) plane.at[i] = pixels.at[i * kChannels + kChannels - 1 - channel];
      plane.store(planes.channel[channel].row(y) + x);
    }
  }

  VOXSCOPE_HD Pack<T, kSpan * kChannels> mirrored(int x, int y) const {
    Pack<T, kSpan * kChannels> pixels;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan * kChannels; ++i) {
      pixels.at[i] =
          frame(greater(0, planes.size().width - 1 - x - i / kChannels) * kChannels + i % kChannels, y);
    }
    return pixels;
  }
};

struct FindWhite {
  Planes<const u16> planes;
  u32* white;

  VOXSCOPE_HD void operator()(int x, int band) const {
    int most = 0;
    for (int y = band * kReductionRows; y < lesser((band + 1) * kReductionRows, planes.size().height); ++y) {
      const Vec3i pixel = planes(x, y);
      most = greater(greater(most, pixel.x), greater(pixel.y, pixel.z));
    }
    raise_to(white, static_cast<u32>(most));
  }
};

/// A depth image's peak and total, in fixed point so that their order of summing cannot matter.
struct DecibelTotals {
  static constexpr float kOffset = 1024;
  static constexpr float kSteps = 64;
  u64 sum;
  u32 peak;

  VOXSCOPE_HD static u32 fixed(float decibels) {
    return static_cast<u32>(clamped(decibels + kOffset, 0.0F, 2 * kOffset) * kSteps);
  }
  /// From the mean, which is near the noise floor, to the peak.
  VOXSCOPE_HD Range<float> range(std::size_t pixels) const {
    const u64 mean = sum / pixels;
    return {static_cast<float>(mean) / kSteps - kOffset, static_cast<float>(peak + 1) / kSteps - kOffset};
  }
};

struct SumDecibels {
  DeviceView<const float> depth;
  DecibelTotals* totals;

  VOXSCOPE_HD void operator()(int x, int band) const {
    u32 sum = 0;
    u32 peak = 0;
    for (int y = band * kReductionRows; y < lesser((band + 1) * kReductionRows, depth.extent.y); ++y) {
      const u32 value = DecibelTotals::fixed(depth(x, y));
      sum += value;
      peak = greater(peak, value);
    }
    atomic_add<u64>(&totals->sum, sum);
    raise_to(&totals->peak, peak);
  }
};

/// Floats to 16 bits. NaN becomes 0.
struct Quantise {
  DeviceView<const float> values;  ///< Grey, or blue, green and red.
  Planes<u16> planes;
  Range<float> range;
  const DecibelTotals* own_range;  ///< Replaces `range` if set.
  bool mirror;
  Range<float> unclipped;
  u32* clipped;  ///< Set by a finite value beyond that. May be null.

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Range<float> used = own_range != nullptr ? own_range->range(planes.size().area()) : range;
    const int last = ((mirror ? planes.size().width - 1 - x : x) + 1) * planes.count() - 1;
    for (int channel = 0; channel < planes.count(); ++channel) {
      const float value = values(last - channel, y);
      if (clipped != nullptr && !unclipped.contains(value) && fabsf(value) < HUGE_VALF)
        atomic_write(clipped, 1U);
      const float part = (value - used.low) / (used.high - used.low);
      planes.channel[channel](x, y) = part > 0 ? static_cast<u16>(rintf(lesser(part, 1.0F) * 65535)) : 0;
    }
  }
};

struct Narrow {
  Planes<const u16> stored;
  Planes<u8> shown;
  WhiteLevel white;

  VOXSCOPE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < stored.count(); ++channel)
      shown.channel[channel](x, y) = white.shown(stored.channel[channel](x, y));
  }
};

/// Bins the displayed colours' three coordinates in a colour space, 256 bins each.
struct BinChannels {
  Planes<const u8> planes;
  const ColourTables* tables;
  ColourSpace space;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int /*z*/, const Count& count) const {
    const Vec3i colour = tables->convert(space, planes(x, y));
    count(colour.x);
    count(256 + colour.y);
    count(512 + colour.z);
  }
};

/// Bins the values that a threshold tests: each in its own bin, or on the display's scale.
template <class T>
struct BinValues {
  Planes<const T> planes;
  Rect area;
  bool as_shown;
  WhiteLevel white;
  DeviceView<const u8> allowed{};  ///< Without data: all of the area.

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int /*z*/, const Count& count) const {
    if (allowed.data != nullptr && allowed(area.left + x, area.top + y) == 0) return;
    const u32 value = planes.luma_at(area.left + x, area.top + y);
    count(as_shown ? white.shown(value) : static_cast<int>(value));
  }
};

}  // namespace voxscope
