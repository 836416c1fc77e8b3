#pragma once

#include "gpu/people/crop.hpp"

namespace voxscope::people {

/// The time between two frames. Where their own times do not advance, that of a usual camera.
inline float seconds_between(double before_s, double now_s) {
  return now_s > before_s ? static_cast<float>(now_s - before_s) : 1.0F / 30;
}

/// How far a landmark wanders on somebody who keeps still.
struct Jitter {
  float pixels, metres;
};

/// Averages jitter away, and follows any larger movement at once, so the lag stays under the jitter.
inline void smooth(std::vector<Landmark>& landmarks, const std::vector<Landmark>& before, Jitter jitter,
                   float seconds) {
  constexpr float kAverageSeconds = 0.2F;
  if (before.size() != landmarks.size()) return;
  const float slow = 1 - std::exp(-seconds / kAverageSeconds);
  const auto share = [&](float jitters) { return greater(slow, 1 - 1 / (1 + jitters * jitters)); };
  for (std::size_t i = 0; i < landmarks.size(); ++i) {
    Landmark& now = landmarks[i];
    const Vec2f step = now.pixel - before[i].pixel;
    now.pixel = before[i].pixel + step * share(norm(step) / jitter.pixels);
    now.metres =
        mix(before[i].metres, now.metres, share(length(now.metres - before[i].metres) / jitter.metres));
    now.visibility = std::lerp(before[i].visibility, now.visibility, greater(slow, 0.5F));
  }
}

}  // namespace voxscope::people
