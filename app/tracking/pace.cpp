#include "app/tracking/pace.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace voxscope {
namespace {

constexpr double kMaxLeap = 30;      ///< Velocities say nothing of a longer run of missing frames.
constexpr double kTickS = 0.001001;  ///< Timestamps may be rounded to milliseconds.
constexpr double kJitter = 0.4;      ///< Of the period.

}  // namespace

Pace::Step Pace::advance(double seconds, i64 elapsed) {
  Step step{.frames = static_cast<float>(std::min(static_cast<double>(elapsed), kMaxLeap))};
  const double period = seconds / static_cast<double>(elapsed);
  if (!std::isfinite(period) || period <= kTickS) return step;
  if (period_s_ == 0) period_s_ = period;
  const auto differs = [&](double other) {
    return std::abs(other - period_s_) > std::max(kTickS, kJitter * period_s_);
  };
  if (differs(period)) step.frames = static_cast<float>(std::min(seconds / period_s_, kMaxLeap));

  // The median follows a lasting change of rate, and ignores a gap.
  std::shift_right(recent_.begin(), recent_.end(), 1);
  recent_.front() = period;
  auto sorted = recent_;
  std::ranges::sort(sorted, std::greater());
  const double usual = sorted.at((sorted.size() - std::ranges::count(sorted, 0.0)) / 2);
  if (differs(usual)) {
    step.growth = static_cast<float>(std::min(usual / period_s_, kMaxLeap));
    period_s_ = usual;
  }
  return step;
}

}  // namespace voxscope
