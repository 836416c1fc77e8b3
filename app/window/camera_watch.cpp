#include "app/window/camera_watch.hpp"

#include "app/sources/cameras.hpp"
#include "app/window/background.hpp"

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

std::optional<std::vector<CameraDevice>> CameraWatch::look() {
  constexpr double kPauseSeconds = 2;
  if (!listing_.valid() && seconds_since(listed_) >= kPauseSeconds) listing_ = in_background(list_cameras);
  if (!is_ready(listing_)) return std::nullopt;
  listed_ = Clock::now();
  return listing_.get();
}

}  // namespace voxscope
