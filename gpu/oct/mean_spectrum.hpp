#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/oct/line_steps.hpp"

// A frame's mean spectrum in two steps. The bands depend on the frame alone and there are no atomics,
// so every backend and launch shape adds in the same order.

namespace voxscope::kernels {
inline const NamedKernel kOctSums{"oct.sums", "oct", {64, 2}};
inline const NamedKernel kOctMean{"oct.mean", "oct", {32}};
}  // namespace voxscope::kernels

namespace voxscope::oct {

struct BandSum {
  double sum;
  u32 readings;
  u32 unused;  ///< Keeps padding, which nothing would write, out of the buffer.
};

/// Sums four columns over one band of lines.
template <class Sample>
struct SumBand {
  DeviceView<const Sample> spectra;
  int band_lines;
  DeviceView<BandSum> sums;

  VOXSCOPE_HD void operator()(int quad, int band) const {
    // Most GPUs add doubles slowly, so integer samples are summed as integers.
    std::conditional_t<std::is_integral_v<Sample>, u64, double> sum[kQuad]{};
    u32 readings[kQuad]{};
    const int end = lesser((band + 1) * band_lines, spectra.extent.y);
    for (int line = band * band_lines; line < end; ++line) {
      const auto samples = Pack<Sample, kQuad>::load(spectra.row(line) + quad * kQuad);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kQuad; ++i) {
        if (!is_reading(samples.at[i])) continue;
        sum[i] += samples.at[i];
        ++readings[i];
      }
    }
    VOXSCOPE_UNROLL
    for (int i = 0; i < kQuad; ++i)
      sums(quad * kQuad + i, band) = {static_cast<double>(sum[i]), readings[i], 0};
  }
};

/// Writes a column's mean to row 0, and what rounding it to a float lost to row 1.
struct FinishMean {
  DeviceView<const BandSum> sums;
  DeviceView<float> mean;

  VOXSCOPE_HD void operator()(int column) const {
    double sum = 0;
    u32 readings = 0;
    for (int band = 0; band < sums.extent.y; ++band) {
      sum += sums(column, band).sum;
      readings += sums(column, band).readings;
    }
    const double exact = sum / greater(readings, 1U);
    const auto rounded = static_cast<float>(exact);
    mean(column, 0) = rounded;
    mean(column, 1) = static_cast<float>(exact - rounded);
  }
};

}  // namespace voxscope::oct
