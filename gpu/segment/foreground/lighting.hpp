#pragma once

#include "gpu/segment/foreground/cells.hpp"

// Compares the frame with the remembered scene as a whole: its exposure, its noise, and whether it is
// still the same scene. Medians over the cells that were background give each.

namespace voxscope::foreground {

constexpr int kGainOne = 1024;
constexpr int kMedianBins = 128;
/// Only every other cell and row is counted.
constexpr int kSampleStride = 2;

struct Lighting {
  int gain[3];  ///< Turns the scene's colours into the present exposure.
  int noise;    ///< The usual contrast between the scene and the frame.
  int hidden;   ///< For how many frames hardly any of the scene has been in view.
  bool upset;   ///< It is no longer the same scene.

  VOXSCOPE_HD Vec3i exposed(Vec3i scene) const {
    return {lesser(scene.x * gain[0] / kGainOne, kWhite), lesser(scene.y * gain[1] / kGainOne, kWhite),
            lesser(scene.z * gain[2] / kGainOne, kWhite)};
  }
  VOXSCOPE_HD Vec3i unexposed(Vec3i colour) const {
    constexpr int kMost = 0x7FFF;
    return {lesser(colour.x * kGainOne / gain[0], kMost), lesser(colour.y * kGainOne / gain[1], kMost),
            lesser(colour.z * kGainOne / gain[2], kMost)};
  }
  /// The least contrast that noise does not explain.
  VOXSCOPE_HD int clear_contrast() const {
    constexpr int kLeastContrast = 30;
    return kLeastContrast + 3 * noise;
  }
};

/// The median of `kMedianBins` counts, in 1/256 of a bin, or -1 if there are too few to say.
VOXSCOPE_HD int median_of(const u32* bins, int fewest) {
  int total = 0;
  VOXSCOPE_UNROLL
  for (int bin = 0; bin < kMedianBins; ++bin) total += static_cast<int>(bins[bin]);
  if (total < fewest) return -1;
  int passed = 0;
  int below = 0;
  int middle = 0;
  VOXSCOPE_UNROLL
  for (int bin = 0; bin < kMedianBins; ++bin) {
    passed += static_cast<int>(bins[bin]);
    if (2 * passed < total) {
      below = passed;
      middle = bin + 1;
    }
  }
  return middle * 256 + (total - 2 * below) * 128 / static_cast<int>(bins[middle]);
}

/// Bins, for each channel, the ratio of the frame to the scene as it was last exposed.
struct BinGains {
  static constexpr int kBinsToOne = 48;
  DeviceView<const Triple> colours;
  DeviceView<const Memory> memory;
  const Lighting* before;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int /*z*/, const Count& count) const {
    const Memory cell = memory(x * kSampleStride, y * kSampleStride);
    // A few of the hidden cells count too, so that the gain comes back after the lens was covered.
    if (cell.trust == 0 || (cell.is_hidden() && (x % 8 != 0 || y % 4 != 0))) return;
    const Vec3i now = *colours(x * kSampleStride, y * kSampleStride);
    const Vec3i expected = before->exposed(*cell.scene);
    VOXSCOPE_UNROLL
    for (int c = 0; c < 3; ++c) {
      // Black and clipped cells say nothing of the gain.
      if (lesser(now[c], expected[c]) < 6 * kLevel || greater(now[c], expected[c]) > 250 * kLevel) continue;
      count(c * kMedianBins + lesser(kMedianBins - 1, (now[c] * kBinsToOne + expected[c] / 2) / expected[c]));
    }
  }
};

inline const NamedKernel kGains{"foreground.gains", "mask", {32}};

struct FindGains {
  const u32* bins;
  const Lighting* before;
  Lighting* lighting;

  VOXSCOPE_HD void operator()(int channel) const {
    constexpr int kOne = BinGains::kBinsToOne * 256;
    const int median = median_of(bins + channel * kMedianBins, 16);
    const int gain =
        median < 0 ? before->gain[channel] : (before->gain[channel] * (median - 128) + kOne / 2) / kOne;
    lighting->gain[channel] = clamped(gain, kGainOne / 32, kGainOne * 32);
  }
};

inline const NamedKernel kExpect{"foreground.expect", "mask", kernels::kTile};

/// The tone that each cell would have if the scene were empty.
struct ExpectScene {
  DeviceView<const Memory> memory;
  const Lighting* lighting;
  DeviceView<Triple> expected;

  VOXSCOPE_HD void operator()(int x, int y) const {
    expected(x, y) = Triple::of(tone_of(lighting->exposed(*memory(x, y).scene)));
  }
};

/// The contrast across a cell.
VOXSCOPE_HD int slope_at(DeviceView<const Triple> tones, int x, int y) {
  return greater(contrast(*nearest(tones, x - 1, y), *nearest(tones, x + 1, y)),
                 contrast(*nearest(tones, x, y - 1), *nearest(tones, x, y + 1)));
}

/// Bins the contrast between frame and scene in the background. Two more bins count the scene's edges
/// that are in place, and those that have shifted.
struct BinResiduals {
  static constexpr int kInPlace = kMedianBins;
  static constexpr int kShifted = kMedianBins + 1;
  DeviceView<const Triple> tones, expected;
  DeviceView<const Memory> memory;
  const Lighting* before;

  template <class Count>
  VOXSCOPE_HD void operator()(int column, int row, int /*z*/, const Count& count) const {
    // Staggered, so that both sides of a straight edge count.
    const int x = lesser(column * kSampleStride + row % kSampleStride, tones.extent.x - 1);
    const int y = lesser(row * kSampleStride + column % kSampleStride, tones.extent.y - 1);
    if (memory(x, y).is_hidden() || memory(x, y).trust == 0) return;
    const Vec3i tone = *tones(x, y);
    const int residual = contrast(tone, *expected(x, y));
    const int clear = before->clear_contrast();
    count(lesser(residual, kMedianBins - 1));
    if (slope_at(expected, x, y) <= 2 * clear) return;
    if (residual <= clear) return count(kInPlace);
    // A shifted edge shows what was beside it, and an edge that somebody hides seldom does.
    bool shifted = false;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 9; ++i)
      shifted =
          shifted || contrast(tone, *nearest(expected, x + 2 * (i % 3 - 1), y + 2 * (i / 3 - 1))) <= clear;
    if (shifted) count(kShifted);
  }
};

inline const NamedKernel kNoise{"foreground.noise", "mask", {32}};

struct FindNoise {
  const u32* bins;
  int samples;
  const Lighting* before;
  Lighting* lighting;

  VOXSCOPE_HD void operator()(int /*thread*/) const {
    constexpr int kMostNoise = 24;
    constexpr int kLongestHidden = 90;
    const int fewest = samples / 40 + 1;
    const int overall = median_of(bins, fewest);
    const auto shifted = static_cast<int>(bins[BinResiduals::kShifted]);
    const bool camera_moved =
        shifted > fewest / 3 && 4 * shifted > static_cast<int>(bins[BinResiduals::kInPlace]);
    // People come in gradually, but a lamp changes most cells at once.
    const bool sudden = camera_moved || overall / 256 > before->clear_contrast();
    lighting->noise = overall < 0 || sudden ? before->noise : lesser(overall / 256, kMostNoise);
    lighting->hidden = overall < 0 ? (before->hidden + 1) % (kLongestHidden + 1) : 0;
    lighting->upset = sudden || lighting->hidden == kLongestHidden;
  }
};

}  // namespace voxscope::foreground
