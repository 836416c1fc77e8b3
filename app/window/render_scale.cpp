#include "app/window/render_scale.hpp"

#include <algorithm>

namespace voxscope {
namespace {

// The scale holds between these, which leaves a margin over 20 frames a second for busier frames.
constexpr double kTooSlow = 1.0 / 22;
constexpr double kTimeToSpare = 1.0 / 29;
constexpr float kStep = 1.0F / 16;
constexpr int kFramesJudged = 4;

}  // namespace

void RenderScale::note(double seconds) {
  total_ += seconds;
  if (++frames_ < kFramesJudged && total_ < kFramesJudged * kTooSlow) return;
  const double mean = total_ / frames_;
  total_ = frames_ = 0;
  if (mean > kTooSlow) {
    // Time goes with the area. One hiccup must not cost more than a few steps.
    const auto shrink = static_cast<float>(std::max(std::sqrt(kTooSlow / mean), 0.7));
    value_ = std::max(std::min(std::floor(value_ * shrink / kStep) * kStep, value_ - kStep), kLeast);
  } else if (mean < kTimeToSpare) {
    value_ = std::min(value_ + kStep, 1.0F);
  }
}

Size2 RenderScale::applied_to(Size2 view) const {
  return {static_cast<int>(std::ceil(view.width * value_)),
          static_cast<int>(std::ceil(view.height * value_))};
}

}  // namespace voxscope
