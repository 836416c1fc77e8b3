#pragma once

#include "core/frames/timeline.hpp"
#include "core/results/columns.hpp"

#include <span>

namespace voxscope::ui {

/// A value for each of the latest frames.
class ColumnSeries {
 public:
  /// A frame that comes again replaces its own value and those after it. Another epoch or subject starts
  /// afresh.
  void add(FrameId frame, const std::string& subject, float value);
  std::span<const float> values() const { return values_; }
  std::span<const i64> frames() const { return frames_; }

 private:
  Stamp epoch_ = 0;
  std::string subject_;
  std::vector<i64> frames_;
  std::vector<float> values_;
};

struct PlotChoice {
  enum class Kind { OverTime, Histogram, Profile };
  Kind kind = Kind::OverTime;
  std::string column = "count";
  ColumnSeries series;
};

/// Counts the values in bins of one width, from the least of them to the greatest.
std::vector<u32> binned(std::span<const float> values);

}  // namespace voxscope::ui
