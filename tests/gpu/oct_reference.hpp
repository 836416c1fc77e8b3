#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

#include "core/base/view.hpp"
#include "core/results/requests.hpp"

// The OCT steps straight from their definitions, in double precision.

namespace voxscope::test {

using Spectrum = std::vector<std::complex<double>>;

inline double reference_window(OctWindow window, int n, int length) {
  using std::numbers::pi;
  const double x = 2.0 * n / (length - 1) - 1;
  switch (window) {
    case OctWindow::Hann: return std::pow(std::cos(pi * x / 2), 2);
    case OctWindow::Hamming: return 0.54 + 0.46 * std::cos(pi * x);
    case OctWindow::Blackman: return 0.42 + 0.5 * std::cos(pi * x) + 0.08 * std::cos(2 * pi * x);
    case OctWindow::Gauss: return std::exp(-x * x / 0.32);
    case OctWindow::Tukey: return std::abs(x) <= 0.5 ? 1 : std::pow(std::sin(pi * x), 2);
    default: return 1;
  }
}

inline double reference_curve(const std::vector<float>& values, const std::optional<Cubic>& cubic, int n,
                              int length, double otherwise) {
  if (!values.empty()) return values[n];
  if (!cubic) return otherwise;
  double sum = 0;
  for (int power = 0; power < 4; ++power) sum += (*cubic)[power] * std::pow(n / (length - 1.0), power);
  return sum;
}

/// A sum of neighbours, each weighted by the tent or by Keys's cubic kernel.
inline double reference_sample(const std::vector<double>& line, double position, Interpolation kind) {
  const int last = static_cast<int>(line.size()) - 1;
  position = std::clamp<double>(position, 0, last);
  double sum = 0;
  for (int at = static_cast<int>(position) - 1; at <= static_cast<int>(position) + 2; ++at) {
    const double d = std::abs(position - at);
    const double keys =
        d < 1 ? 1.5 * d * d * d - 2.5 * d * d + 1 : -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2;
    sum += line[std::clamp(at, 0, last)] * (kind == Interpolation::Cubic ? keys : std::max(0.0, 1 - d));
  }
  return sum;
}

/// One line as it goes into the transform.
template <class Sample>
Spectrum reference_spectrum(const HostImage<Sample>& frame, int y, const OctSettings& settings,
                            const OctCurves& curves) {
  const auto [length, lines] = frame.size;
  std::vector<double> line(length);
  for (int n = 0; n < length; ++n) {
    Rect around{n, 0, 1, settings.dc == DcRemoval::Mean ? lines : 0};
    if (settings.dc == DcRemoval::Rolling)
      around =
          intersection({n - settings.rolling_width / 2, y, settings.rolling_width, 1}, whole(frame.size));
    double dc = 0;
    for (int row = around.top; row < around.bottom(); ++row)
      for (int x = around.left; x < around.right(); ++x)
        dc += frame(x, row) / static_cast<double>(around.size().area());
    line[n] = frame(n, y) - (curves.background.empty() ? dc : curves.background[n]);
  }
  Spectrum spectrum(length);
  for (int n = 0; n < length; ++n) {
    const double position = reference_curve(curves.resample, settings.resample_cubic, n, length, n);
    const double phase = reference_curve(curves.dispersion, settings.dispersion_cubic, n, length, 0);
    spectrum[n] = reference_sample(line, position, settings.interpolation) *
                  reference_window(settings.window, n, length) *
                  std::polar(1.0, settings.dispersion_sign == Sign::Plus ? phase : -phase);
  }
  return spectrum;
}

/// The first half of the discrete Fourier transform, term by term.
inline Spectrum reference_transform(const Spectrum& spectrum) {
  const std::size_t length = spectrum.size();
  Spectrum bins(length / 2);
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    const auto step =
        std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(bin) / static_cast<double>(length));
    for (std::size_t n = length; n-- > 0;) bins[bin] = bins[bin] * step + spectrum[n];
  }
  return bins;
}

/// The largest difference in dB of a column from `bins`, where those are within 60 dB of their peak.
inline double worst_difference_db(const HostImage<float>& depth, int column, const Spectrum& bins) {
  double peak = 0;
  for (const auto& bin : bins) peak = std::max(peak, std::abs(bin));
  double worst = 0;
  for (int bin = 0; bin < std::ssize(bins); ++bin) {
    if (!std::isfinite(depth(column, bin))) return INFINITY;
    if (std::abs(bins[bin]) >= peak / 1000)
      worst = std::max(worst, std::abs(depth(column, bin) - 20 * std::log10(std::abs(bins[bin]))));
  }
  return worst;
}

}  // namespace voxscope::test
