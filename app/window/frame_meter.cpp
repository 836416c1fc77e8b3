#include "app/window/frame_meter.hpp"

#include <algorithm>
#include "gpu/adapt/sketch.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kHistoryLength = 240;

using Moment = Clock::time_point FrameTimes::*;

template <class Iterator>
std::vector<float> milliseconds(const Iterator& first, const Iterator& last, Moment from, Moment to) {
  std::vector<float> values(last - first);
  std::transform(first, last, values.begin(),
                 [&](const FrameTimes& frame) { return 1000 * seconds_between(frame.*from, frame.*to); });
  return values;
}

}  // namespace

void FrameMeter::add(const FrameTimes& times) {
  if (frames_.size() == kCapacity) frames_.pop_front();
  frames_.push_back(times);
}

ui::Rates FrameMeter::rates(Clock::time_point now, double seconds) const {
  if (frames_.empty()) return {};
  const auto end = frames_.end();
  const auto first = std::partition_point(frames_.begin(), end - 1, [&](const FrameTimes& frame) {
    return seconds_between(frame.swapped, now) > seconds;
  });
  const double span = seconds_between(first->swapped, frames_.back().swapped);
  return {.display_fps = span > 0 ? static_cast<double>(end - first - 1) / span : 0,
          .latency_ms = quantile_of(milliseconds(first, end, &FrameTimes::captured, &FrameTimes::swapped)),
          .work_ms = quantile_of(milliseconds(first, end, &FrameTimes::taken, &FrameTimes::drawn)),
          .swap_ms = quantile_of(milliseconds(first, end, &FrameTimes::drawn, &FrameTimes::swapped)),
          .work_history_ms = milliseconds(end - std::min(frames_.size(), kHistoryLength), end,
                                          &FrameTimes::taken, &FrameTimes::drawn)};
}

}  // namespace voxscope
