#include "app/engine/doubts.hpp"

#include "app/tracking/track_pairings.hpp"
#include "gpu/segment/modes.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

namespace voxscope {

std::vector<Problem> Doubts::about(const Results& results, const Tracks* tracks, const Settings& settings) {
  if (results.analysis) check_segments(*results.analysis, tracks, settings);
  check_scene(results.scene, settings);
  return std::exchange(found_, {});
}

void Doubts::check_segments(const Analysis& analysis, const Tracks* tracks, const Settings& settings) {
  constexpr std::size_t kCrowd = 20;
  if (analysis.splits_noise && !analysis.segments.empty() && !std::exchange(said_noise_, true)) {
    found_.push_back(
        warning("mask", "the automatic threshold is only splitting noise, so its segments may be no objects",
                "give --range, or help it with --dark, --blur, --flatten or --band-pass"));
  }
  if (!std::exchange(was_clipped_, analysis.clips_floats) && analysis.clips_floats) {
    const auto [low, high] = settings.input.floats();
    found_.push_back(warning(
        "settings", fmt::format("a later frame has values beyond {}:{}, which are clipped", low, high),
        "give a wider --float-range"));
  }
  const std::optional<float> gate = settings.tracks.gate;
  if (tracks == nullptr || !gate || gate == said_gate_ || analysis.segments.size() < kCrowd ||
      info_of(settings.segments.mode).covers_frame || std::ranges::max(tracks->lengths) == 1)
    return;
  if (const float spacing = usual_spacing(analysis.segments); *gate > spacing) {
    said_gate_ = gate;
    found_.push_back(warning("tracks",
                             fmt::format("the gate of {} pixels is wide beside the {:.0f} between "
                                         "objects, so tracks may jump from one to another",
                                         *gate, spacing),
                             "give --track-gate auto"));
  }
}

void Doubts::check_scene(const SceneReport& scene, const Settings& settings) {
  const WorldReport now = scene.world.value_or(WorldReport{}), before = std::exchange(world_, now);
  if (now.is_lost && !before.is_lost) {
    const std::string& poses = settings.world.poses_file;
    found_.push_back(
        poses.empty()
            ? warning("world", "tracking is lost, and nothing is fused until it is found",
                      "point the camera at what has been scanned")
            : warning("world", poses + " has no pose for the time of some frames, which are not fused"));
  }
  if (now.is_full && !before.is_full)
    found_.push_back(warning("world",
                             "the world has reached its memory budget; it is kept, and grows no further",
                             "raise --world-memory or --voxel-size"));
  if (std::exchange(reduction_, scene.reduction) == scene.reduction || reduction_ == 1) return;
  found_.push_back(warning(
      "scene",
      fmt::format("device memory is short, so the scene is shown at 1/{} of its resolution", reduction_),
      "close other programs that use the GPU, or choose a smaller frame size"));
}

}  // namespace voxscope
