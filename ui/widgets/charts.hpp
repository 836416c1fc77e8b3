#pragma once

#include <functional>
#include <optional>
#include <span>

#include "ui/widgets/theme.hpp"

namespace voxscope::ui {

/// What lies under a range slider.
struct RangeScale {
  Range<float> limits;
  std::span<const u32> histogram{};  ///< Spread over the limits. It may be empty.
  bool whole_numbers = false;
  bool wraps = false;                  ///< A low end above the high end selects both ends of the scale.
  std::function<ImU32(float)> ramp{};  ///< The colour of a value, for a strip under the histogram.
  std::optional<float> mark{};
};

/// A labelled pair of boxes for typing, over a track with two handles. Dragging between them moves both.
bool range_slider(const char* label, Range<float>& range, const RangeScale& scale);
bool range_slider(const char* label, Range<int>& range, RangeScale scale);

/// A curve on a dark plate, with its extremes and the value under the pointer. `places` number the values.
void plot(std::span<const float> values, ImVec2 size, const char* unit, bool from_zero = false,
          std::span<const i64> places = {});
/// A histogram on the same plate. Its bins are spread over `limits`.
void plot_bins(std::span<const u32> bins, Range<float> limits, ImVec2 size);
/// A curve one line high, between a line at zero and one at its greatest value.
void sparkline(std::span<const float> values, float width);
/// A bar one line high, filled to `share`.
void meter(float share, float width);

}  // namespace voxscope::ui
