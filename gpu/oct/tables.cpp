#include "gpu/oct/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "core/base/error.hpp"
#include "gpu/oct/oct_stage.hpp"
#include "gpu/oct/reconstruct.hpp"
#include "gpu/oct/two_passes.hpp"

namespace voxscope::oct {
namespace {

using std::numbers::pi;

Factor polar(double magnitude, double angle) {
  return {static_cast<float>(magnitude * std::cos(angle)), static_cast<float>(magnitude * std::sin(angle))};
}

/// `t` runs from 0 at the first sample to 1 at the last.
double window_at(OctWindow window, double t) {
  const double turn = 2 * pi * t;
  const double from_middle = std::abs(2 * t - 1);
  switch (window) {
    case OctWindow::Hann: return 0.5 - 0.5 * std::cos(turn);
    case OctWindow::Hamming: return 0.54 - 0.46 * std::cos(turn);
    case OctWindow::Blackman: return 0.42 - 0.5 * std::cos(turn) + 0.08 * std::cos(2 * turn);
    case OctWindow::Gauss: return std::exp(-0.5 * std::pow(from_middle / 0.4, 2));
    case OctWindow::Tukey: return from_middle < 0.5 ? 1 : 0.5 - 0.5 * std::cos(2 * turn);
    default: return 1;
  }
}

/// A curve's own values, or else its cubic's, or else none.
std::vector<double> curve_of(std::string_view name, std::string_view file, const std::vector<float>& given,
                             const std::optional<Cubic>& cubic, int length) {
  const std::string source = file.empty() ? "" : std::string(file) + ": ";
  if (!given.empty() && std::ssize(given) != length) {
    throw Error(
        fmt::format("{}the {} curve has {} values and a spectrum has {} samples; give one value a sample",
                    source, name, given.size(), length));
  }
  std::vector<double> values(given.begin(), given.end());
  for (int n = 0; given.empty() && cubic && n < length; ++n) {
    const double t = n / (length - 1.0);
    values.push_back((*cubic)[0] + t * ((*cubic)[1] + t * ((*cubic)[2] + t * (*cubic)[3])));
  }
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw Error(fmt::format("{}the {} curve has a value that is not finite; correct it", source, name));
  return values;
}

std::vector<Factor> twiddles_for(int points) {
  std::vector<Factor> twiddles;
  for (int pass = 1; radix_of(pass, points) > 1; ++pass) {
    const int span = span_of(pass);
    const int radix = radix_of(pass, points);
    twiddles.resize(twiddle_index(span, radix, 0));
    for (int leg = 0; leg < radix; ++leg)
      for (int position = 0; position < span; ++position)
        twiddles[twiddle_index(span, leg, position)] = polar(1, -2 * pi * leg * position / (span * radix));
  }
  return twiddles;
}

/// In the order in which the second pass uses them, for each bin of the first.
std::vector<Factor> twiddles_between(Factors factors) {
  std::vector<Factor> twiddles(static_cast<std::size_t>(factors.first) * factors.second);
  for (int bin = 0; bin < factors.first; ++bin) {
    int index = 0;
    const auto add = [&](int step, int length) {
      twiddles[2 * (index / 2 * factors.first + bin) + index % 2] =
          polar(1, -2 * pi * step / (factors.first * length));
      ++index;
    };
    const int odd = odd_factor(factors.second);
    for (int n = 1; n < odd; ++n) add(bin * n, odd);
    for (int done = odd; done < factors.second; done *= 2)
      for (int k = 0; k < twiddles_to_double(done); ++k) add(bin + k * factors.first, 2 * done);
  }
  return twiddles;
}

// Bluestein's identity nk = (n^2 + k^2 - (k - n)^2) / 2 turns a transform of any length into a
// convolution with a chirp, which transforms of a longer power of two can do.

double chirp_angle(int n, int length) { return pi * (n * n % (2 * length)) / length; }

std::vector<Factor> chirp_spectrum_for(int length, int points, std::span<const Factor> twiddles) {
  std::vector<Factor> chirp(points);
  for (int lag = 1 - length; lag < length / 2; ++lag)
    chirp[(lag + points) % points] = polar(1.0 / points, chirp_angle(lag, length));
  return transformed(chirp, twiddles);
}

}  // namespace

Tables make_tables(int length, const OctSettings& settings, const OctCurves& curves) {
  if (!kOctLengths.contains(length)) {
    throw Error(
        fmt::format("OCT: a spectrum of {} samples is past the limits of {} to {}; every row of a frame "
                    "must be one spectrum",
                    length, kOctLengths.low, kOctLengths.high));
  }
  const auto background = curve_of("background", settings.background_file, curves.background, {}, length);
  const auto positions =
      curve_of("resampling", settings.resample_file, curves.resample, settings.resample_cubic, length);
  const auto phases =
      curve_of("dispersion", settings.dispersion_file, curves.dispersion, settings.dispersion_cubic, length);

  const std::optional<Factors> factors = two_pass_factors(length);
  const bool needs_chirp = !factors && (length < 256 || !std::has_single_bit<u32>(length));
  // Only half of the bins are kept, so the convolution needs 1.5 lengths, not 2.
  const int points =
      needs_chirp ? static_cast<int>(std::bit_ceil<u32>(greater(length + length / 2, 512))) : length;
  Tables tables{.background = {background.begin(), background.end()},
                .twiddles = factors ? twiddles_between(*factors) : twiddles_for(points)};
  tables.background.resize(length);
  for (const double position : positions)
    tables.positions.push_back(
        static_cast<u32>(std::llround(std::ldexp(clamped(position, 0.0, length - 1.0), kFractionBits))));
  tables.weights.resize(points);
  const double sign = settings.dispersion_sign == Sign::Plus ? 1 : -1;
  for (int n = 0; n < length; ++n) {
    const double angle = (phases.empty() ? 0 : sign * phases[n]) - (needs_chirp ? chirp_angle(n, length) : 0);
    tables.weights[n] = polar(window_at(settings.window, n / (length - 1.0)), angle);
  }
  if (needs_chirp) tables.chirp_spectrum = chirp_spectrum_for(length, points, tables.twiddles);
  const bool taps_resample = !positions.empty() && settings.interpolation == Interpolation::Linear;
  for (int n = 0; n < length && factors; ++n) {
    const double position = taps_resample ? std::ldexp(tables.positions[n], -kFractionBits) : n;
    const int before = lesser(static_cast<int>(position), length - 2);
    tables.taps.push_back(
        {static_cast<u32>(before * sizeof(float)), static_cast<float>(position - before), tables.weights[n]});
  }
  return tables;
}

}  // namespace voxscope::oct
