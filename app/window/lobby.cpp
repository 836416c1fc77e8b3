#include "app/window/lobby.hpp"

namespace voxscope {

std::optional<std::string> camera_to_take(const std::vector<CameraDevice>& cameras, const SourceInfo& lost,
                                          const std::string& own_output) {
  std::optional<std::string> found;
  for (const CameraDevice& camera : cameras) {
    if (lost.name == camera.name + " (" + camera.path + ')') return std::nullopt;  // The capture reopens it.
    const bool suits = lost.kind != SourceKind::Camera || lost.name.starts_with(camera.name + " (");
    if (suits && !found && camera.problem.empty() && camera.path != own_output) found = camera.path;
  }
  return found;
}

bool Lobby::cast(const ui::Model& model, Clock::time_point now) {
  const bool sees_nobody =
      model.has_lost_source() || model.analysis == nullptr || model.analysis->segments.empty();
  if (sees_nobody != is_empty_ &&
      seconds_between(last_agreed_, now) >= (is_empty_ ? kPresentSeconds : kEmptySeconds)) {
    is_empty_ = sees_nobody;
    on_visitors_ = {};
    if (is_empty_ && !performer_) performer_.emplace(engine_);
  }
  if (sees_nobody == is_empty_) last_agreed_ = now;
  if (!performer_) return false;
  if (!is_empty_) performer_->rest();
  return is_empty_ && performer_->advance();
}

void Lobby::close(Clock::time_point now) {
  is_empty_ = false;
  last_agreed_ = now;
  if (performer_) performer_->rest();
}

Orbit Lobby::framing(const std::optional<Extent>& figures, const ui::Model& model, Clock::time_point now) {
  constexpr double kLongestStep = 0.5;
  const double passed = lesser(seconds_between(std::exchange(last_framed_, now), now), kLongestStep);
  const bool is_same_cast = std::exchange(frames_dancer_, performer() != nullptr) == (performer() != nullptr);
  CalmCamera& camera = frames_dancer_ ? on_dancer_ : on_visitors_;
  return close_up(model.scene.frame, camera.follow(is_same_cast ? figures : std::nullopt, passed),
                  model.scene_size);
}

}  // namespace voxscope
