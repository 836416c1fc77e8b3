#include "ui/logic/column_series.hpp"

#include <algorithm>
#include <cmath>

namespace voxscope::ui {

void ColumnSeries::add(FrameId frame, const std::string& subject, float value) {
  constexpr std::size_t kMostFrames = 10000;
  const bool continues = frame.epoch == epoch_ && subject == subject_;
  epoch_ = frame.epoch, subject_ = subject;
  frames_.erase(continues ? std::ranges::lower_bound(frames_, frame.index) : frames_.begin(), frames_.end());
  values_.resize(frames_.size());
  if (!std::isfinite(value)) return;
  frames_.push_back(frame.index);
  values_.push_back(value);
  if (frames_.size() <= kMostFrames) return;
  frames_.erase(frames_.begin());
  values_.erase(values_.begin());
}

std::vector<u32> binned(std::span<const float> values) {
  if (values.empty()) return {};
  const auto [low, high] = std::ranges::minmax(values);
  const int count = high > low ? clamped(static_cast<int>(2 * std::sqrt(values.size())), 4, 64) : 1;
  std::vector<u32> bins(count);
  for (const float value : values)
    ++bins[high > low ? lesser(count - 1, static_cast<int>((value - low) / (high - low) * count)) : 0];
  return bins;
}

}  // namespace voxscope::ui
