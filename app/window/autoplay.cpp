#include "app/window/autoplay.hpp"

#include <algorithm>
#include <utility>

namespace voxscope {

float Autoplay::yaw(const ui::Model& model, const Settings& settings, bool steered, bool new_frame,
                    Clock::time_point now) {
  // While frames come often enough the view moves with them, so that swinging draws no extra pictures.
  constexpr double kLongestWaitSeconds = 0.06;
  const View view = model.view(settings);
  const Swing swing = is_3d(view) && !steered ? model.info_of(view).swing_for(settings.swing) : Swing::Off;
  const CaptureStatus& capture = model.capture;
  if (std::exchange(swing_, swing) != swing) {
    swung_s_ = 0;
    last_step_ = now;
  }
  const double waited = seconds_between(last_step_, now);
  if (new_frame || capture.state != CaptureState::Playing || waited > kLongestWaitSeconds) {
    if (capture.state != CaptureState::Paused || capture.info.kind == SourceKind::Image) swung_s_ += waited;
    last_step_ = now;
  }
  return yaw_after(swing, swung_s_);
}

bool Autoplay::ends_scene(Clock::time_point last_input, Clock::time_point now) {
  scene_start_ = std::max(scene_start_.value_or(now), last_input);
  if (cycle_s_ == 0 || seconds_between(*scene_start_, now) < cycle_s_) return false;
  scene_start_ = now;
  return true;
}

}  // namespace voxscope
