#include "gpu/adapt/float_values.hpp"

#include <cstring>
#include <vector>

namespace voxscope {

void FloatValues::add(const FrameView& frame) {
  std::vector<float> row(frame.row_bytes() / sizeof(float));
  for (int y = 0; y < frame.size.height; ++y) {
    std::memcpy(row.data(), frame.data + y * frame.pitch, frame.row_bytes());
    for (const float value : row) {
      if (!std::isfinite(value)) continue;
      range = {lesser(range.low, value), greater(range.high, value)};
      are_whole = are_whole && value == std::floor(value);
    }
  }
}

InputSettings FloatValues::suited_input() const {
  constexpr double kSteps = 65535, kFaintest = 1e-3, kGreatest = 1e37;
  const double low = greater<double>(range.low, -kGreatest), high = lesser<double>(range.high, kGreatest);
  const double reach = greater(-low, high);
  if (low > high || reach < 1e-30 ||
      (reach >= kFaintest && low >= -kFloatOvershoot && high <= 1 + kFloatOvershoot))
    return {.float_range = kUnitRange};
  // Values far from 0 would have few steps between them.
  const bool keeps_zero = low >= 0 && (low == high || 16 * (high - low) > high);
  const double span = keeps_zero || low == high ? reach : high - low;
  double step = std::pow(10.0, std::ceil(std::log10(2.5 * span / kSteps)));
  if (are_whole && span <= kSteps && low >= 0 && high <= kSteps) step = 1;
  if (are_whole) step = greater(step, 1.0);
  const bool is_plain = keeps_zero || (step == 1 && low >= 0 && high <= kSteps);
  const double first = is_plain ? 0 : std::floor((low - span / 2) / (1000 * step)) * 1000 * step;
  return {.float_range = Range<double>{first, first + kSteps * step}.as<float>(),
          .white_level = static_cast<int>(clamped(std::ceil((high - first) / step), 1.0, kSteps))};
}

}  // namespace voxscope
