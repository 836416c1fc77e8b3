#pragma once

#include "core/base/clock.hpp"
#include "ui/model.hpp"

namespace voxscope {

/// What the window does by itself: it sways or turns the view, and steps through the scenes.
class Autoplay {
 public:
  /// With a `cycle_s` of 0 the scene stays.
  explicit Autoplay(double cycle_s) : cycle_s_(cycle_s) {}

  /// The degrees by which the view has swung. It starts again once the user lets go of a view that they
  /// have `steered`, and rests while they have paused the source.
  float yaw(const ui::Model& model, const Settings& settings, bool steered, bool new_frame,
            Clock::time_point now);
  /// Whether the scene has had its time, since it began and since the `last_input`. The next then begins.
  bool ends_scene(Clock::time_point last_input, Clock::time_point now);

 private:
  double cycle_s_;
  Swing swing_ = Swing::Off;
  double swung_s_ = 0;
  Clock::time_point last_step_;
  std::optional<Clock::time_point> scene_start_;
};

}  // namespace voxscope
