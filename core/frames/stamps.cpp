#include "core/frames/stamps.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/geometry.hpp"

namespace voxscope {
namespace {

double stamps_per_second(double first, double step) {
  constexpr Range<double> kThisCentury{9.4e8, 4.2e9};
  constexpr double kHour = 3600, kLongestStep = 2;
  for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
    // A finer clock that started at boot passes through the same numbers, but in far longer steps.
    const bool is_paced = step / unit < kHour || std::abs(std::remainder(step / unit, kHour)) < 60;
    if (kThisCentury.contains(first / unit) && is_paced) return unit;
  }
  for (const double unit : {1.0, 1e3, 1e6})
    if (step / unit <= kLongestStep) return unit;
  return 1e9;
}

}  // namespace

double usual_step(std::span<const long double> stamps) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < stamps.size(); ++i)
    if (stamps[i] > stamps[i - 1]) steps.push_back(static_cast<double>(stamps[i] - stamps[i - 1]));
  std::ranges::sort(steps);
  return steps.empty() ? 0 : steps[(steps.size() - 1) / 2];
}

std::vector<double> stamps_in_seconds(std::span<const long double> stamps) {
  if (stamps.empty()) return {};
  const double unit = stamps_per_second(static_cast<double>(stamps.front()), usual_step(stamps));
  std::vector<double> seconds;
  seconds.reserve(stamps.size());
  for (const long double stamp : stamps) seconds.push_back(static_cast<double>(stamp / unit));
  return seconds;
}

}  // namespace voxscope
