#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// The background keeps the exposure that it began with, in 1/64 of a level. Each frame finds the gain
// that turns it into the present exposure: the median ratio, which moving things hardly shift.

namespace voxscope {

namespace kernels {
inline const NamedKernel kExposure{"exposure", "mask", {32}};
inline const NamedKernel kMotion{"motion", "mask", kTile};
}  // namespace kernels

constexpr int kBackgroundOne = 64;
constexpr int kGainOne = 256;
constexpr int kGainBins = 4 * kGainOne;

/// Bins each channel's ratio of frame to background, on every other pixel and row.
struct BinGains {
  static constexpr int kStride = 2;
  Planes<const u8> frame;
  Planes<const u16> background;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int /*z*/, const Count& count) const {
    constexpr int kDarkest = 8;
    constexpr int kBrightest = 250;
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const int now = frame.channel[c](x * kStride, y * kStride);
      const int before = background.channel[c](x * kStride, y * kStride);
      // Black and clipped pixels say nothing of the gain.
      if (now < kDarkest || now > kBrightest || before < kDarkest * kBackgroundOne) continue;
      count(c * kGainBins + lesser(kGainBins - 1, (now * kBackgroundOne * kGainOne + before / 2) / before));
    }
  }
};

struct MedianGain {
  const u32* bins;
  int* gains;

  VOXSCOPE_HD void operator()(int channel) const {
    const u32* own = bins + channel * kGainBins;
    u32 total = 0;
    for (int bin = 0; bin < kGainBins; ++bin) total += own[bin];
    u32 passed = 0;
    int median = 0;
    for (int bin = 0; bin < kGainBins; ++bin) {
      passed += own[bin];
      median += 2 * passed < total ? 1 : 0;
    }
    gains[channel] = total == 0 ? kGainOne : greater(median, 1);
  }
};

struct MotionPixel {
  static constexpr int kRateOne = 1 << 16;
  /// Foreground is learnt this much more slowly, so that a slow object leaves no ghost behind it.
  static constexpr int kForegroundDelay = 8;

  Planes<const u8> frame;
  Planes<const u16> background;  ///< Without data on the first frame.
  Planes<u16> learnt;
  const int* gains;
  int threshold;
  int rate;
  DeviceView<u8> mask;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i now = frame(x, y) * kBackgroundOne;
    const bool first = background.channel[0].data == nullptr;
    const Vec3i before = first ? now : background(x, y);
    const Vec3i gain = first ? Vec3i{kGainOne, kGainOne, kGainOne} : Vec3i{gains[0], gains[1], gains[2]};

    int change = 0;
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c)
      change =
          greater(change, distance(now[c], lesser(before[c] * gain[c] / kGainOne, 255 * kBackgroundOne)));
    const bool moving = change > threshold * kBackgroundOne;
    mask(x, y) = moving ? 1 : 0;

    const i64 pull = moving ? rate / kForegroundDelay : rate;
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const int seen = lesser(now[c] * kGainOne / gain[c], 0xFFFF);
      if (c < learnt.count())
        learnt.channel[c](x, y) = before[c] + (((seen - before[c]) * pull + kRateOne / 2) >> 16);
    }
  }
};

}  // namespace voxscope
