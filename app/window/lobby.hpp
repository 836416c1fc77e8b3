#pragma once

#include "app/window/calm_camera.hpp"
#include "app/window/performer.hpp"
#include "ui/model.hpp"

namespace voxscope {

/// The camera that a show should change to: the one that it has `lost`, under its new path, or the first one
/// if it has had none. Never another, which may look at something that is not meant to be shown.
std::optional<std::string> camera_to_take(const std::vector<CameraDevice>& cameras, const SourceInfo& lost,
                                          const std::string& own_output);

/// What a show does for its visitors: it frames whoever is there, and has the dancer perform for nobody.
class Lobby {
 public:
  /// Somebody who is lost for a moment is not replaced, and a flicker does not stop the dance.
  static constexpr double kEmptySeconds = 2, kPresentSeconds = 0.25;

  explicit Lobby(Engine& engine) : engine_(engine) {}

  /// Decides who is on the stage. Returns whether the dancer has taken a step.
  bool cast(const ui::Model& model, Clock::time_point now);
  /// Sends the dancer off, while there is no show.
  void close(Clock::time_point now);
  /// The dancer's engine while the dancer is on the stage, else null.
  Engine* performer() { return is_empty_ && performer_ ? performer_->engine() : nullptr; }
  /// The zoom and the pan for the next picture. `figures` are those of the last one.
  Orbit framing(const std::optional<Extent>& figures, const ui::Model& model, Clock::time_point now);

 private:
  Engine& engine_;
  std::optional<Performer> performer_;
  bool is_empty_ = false, frames_dancer_ = false;
  Clock::time_point last_agreed_ = Clock::now();  ///< When the camera last bore out `is_empty_`.
  Clock::time_point last_framed_ = last_agreed_;
  CalmCamera on_visitors_, on_dancer_;
};

}  // namespace voxscope
