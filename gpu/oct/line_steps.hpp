#pragma once

#include <cfloat>
#include <cmath>

#include "core/base/view.hpp"
#include "core/frames/frame.hpp"
#include "core/settings/settings.hpp"
#include "gpu/device/intrinsics.hpp"
#include "gpu/oct/fft.hpp"

// The steps from a spectrum to its depth profile, for both backends.

namespace voxscope::oct {

/// Samples move four at a time.
constexpr int kQuad = 4;
using Quad = Pack<float, kQuad>;

/// Sample positions are fixed-point, which near the end of a line is far finer than a float.
constexpr int kFractionBits = 20;

/// A frame of spectra, of any sample type, with rows as a Buffer pads them.
struct Spectra {
  DeviceView<const std::byte> rows;  ///< Its extent counts samples.
  PixelFormat format;

  VOXSCOPE_HD int length() const { return rows.extent.x; }
  VOXSCOPE_HD int lines() const { return rows.extent.y; }

  /// Calls `action` with the samples of a line.
  template <class Action>
  VOXSCOPE_HD void with_line(int line, const Action& action) const {
    if (format == PixelFormat::Grey8) {
      action(reinterpret_cast<const u8*>(rows.row(line)));
    } else if (format == PixelFormat::Grey16) {
      action(reinterpret_cast<const u16*>(rows.row(line)));
    } else {
      action(reinterpret_cast<const float*>(rows.row(line)));
    }
  }
};

/// Where a point is read, by linear interpolation, and how it is weighted, in one load.
struct alignas(16) Tap {
  u32 offset;  ///< In bytes, of the sample before its position: at most the last but one.
  float part;
  Factor weight;
};

/// All that the reconstruction of a frame reads and writes.
struct Job {
  Spectra spectra;
  DeviceView<float> depth;
  const float* background;
  const float* residue;  ///< What rounding took from a mean background, or null.
  int rolling_width;     ///< 0: no rolling mean.
  const u32* positions;  ///< One a sample. Null: no resampling.
  Interpolation interpolation;
  int points;             ///< Of the transform.
  const Factor* weights;  ///< One a point: window, dispersion and chirp together, and 0 past the line.
  const Factor* twiddles;
  const Factor* chirp_spectrum;  ///< One a point. Null where the line's own length is transformed.
  const Tap* taps;               ///< One a sample. Null unless the length takes two passes.
};

template <class Sample>
VOXSCOPE_HD bool is_reading(Sample sample) {
  if constexpr (std::is_floating_point_v<Sample>) return fabsf(sample) <= FLT_MAX;
  return true;
}

/// That of four samples.
struct Background {
  Quad values, residue;

  VOXSCOPE_HD Background(const Job& job, int first)
      : values(Quad::load(job.background + first)),
        residue(job.residue != nullptr ? Quad::load(job.residue + first) : Quad{}) {}

  /// A sample that is NaN or infinite gives 0.
  template <class Sample>
  VOXSCOPE_HD Quad taken_from(const Pack<Sample, kQuad>& samples) const {
    Quad rest;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kQuad; ++i) {
      const float value = static_cast<float>(samples.at[i]) - values.at[i] - residue.at[i];
      rest.at[i] = is_reading(samples.at[i]) ? value : 0;
    }
    return rest;
  }
};

template <class Sample>
VOXSCOPE_HD Quad without_background(const Job& job, const Sample* line, int first) {
  return Background(job, first).taken_from(Pack<Sample, kQuad>::load(line + first));
}

/// Odd, so that threads with neighbouring runs read different banks of shared memory.
constexpr int kRun = kWorkerPoints + 1;

/// A run of values, each less the mean of those of the `width` around it that lie in the line.
template <class Line>
VOXSCOPE_HD void without_rolling_mean(Line line, int length, int width, int first, float (&run)[kRun]) {
  // Summing differences from a nearby value keeps a large offset from swamping the fringes.
  const float pivot = line[first];
  const int low = first - width / 2;
  float sum = 0;
  for (int at = greater(low, 0); at < lesser(low + width, length); ++at) sum += line[at] - pivot;
  VOXSCOPE_UNROLL
  for (int i = 0; i < kRun; ++i) {
    if (first + i >= length) continue;
    const int leaving = low + i;
    const int entering = leaving + width;
    run[i] =
        (line[first + i] - pivot) - sum / static_cast<float>(lesser(entering, length) - greater(leaving, 0));
    sum += (entering < length ? line[entering] - pivot : 0) - (leaving >= 0 ? line[leaving] - pivot : 0);
  }
}

/// The cubic is Catmull-Rom's. Beyond its ends a line repeats its first and last values.
template <Interpolation kKind, class Line>
VOXSCOPE_HD float interpolated(Line line, int length, u32 position) {
  constexpr u32 kOne = 1U << kFractionBits;
  const int at = static_cast<int>(position / kOne);
  const float t = static_cast<float>(position % kOne) * (1.0F / kOne);
  const float here = line[at];
  const float step = line[lesser(at + 1, length - 1)] - here;
  if constexpr (kKind == Interpolation::Linear) return here + t * step;
  const float before = line[greater(at - 1, 0)] - here;
  const float after = line[lesser(at + 2, length - 1)] - here;
  return here +
         0.5F * t * (step - before + t * (2 * before + 4 * step - after + t * (after - before - 3 * step)));
}

/// Between the two transforms of Bluestein's convolution. Conjugating makes the second an inverse one,
/// but for a phase that the magnitude does not need.
template <class V>
VOXSCOPE_HD Complex<V> convolved(const Complex<V>& point, Factor chirp_spectrum) {
  const Complex<V> product = times(point, chirp_spectrum);
  return {product.re, -product.im};
}

/// The floor, -120 dB, as a power.
constexpr float kLeastPower = 1e-12F;

/// Always finite, even after an overflow.
VOXSCOPE_HD float decibels(float re, float im) {
  constexpr float kPerDoubling = 3.01029996F;
  const float power = re * re + im * im;
  const float bounded = fminf(fmaxf(power, kLeastPower), FLT_MAX);
#ifdef __CUDA_ARCH__
  // __log2f would spend three more instructions on numbers below the floor.
  float doublings = 0;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(doublings) : "f"(bounded));
  return kPerDoubling * doublings;
#else
  return kPerDoubling * log2f(bounded);
#endif
}

}  // namespace voxscope::oct
