#include "app/engine/segment_doubts.hpp"

#include "app/tracking/track_pairings.hpp"
#include "gpu/segment/modes.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "core/base/problem_log.hpp"

namespace voxscope {

std::vector<Problem> SegmentDoubts::about(const Analysis& analysis, const Tracks* tracks,
                                          const Settings& settings) {
  constexpr std::size_t kCrowd = 20;
  std::vector<Problem> problems;
  if (analysis.splits_noise && !analysis.segments.empty() && !std::exchange(said_noise_, true)) {
    problems.push_back(
        warning("mask", "the automatic threshold is only splitting noise, so its segments may be no objects",
                "give --range, or help it with --dark, --blur, --flatten or --band-pass"));
  }
  if (!std::exchange(was_clipped_, analysis.clips_floats) && analysis.clips_floats) {
    const auto [low, high] = settings.input.floats();
    problems.push_back(warning(
        "settings", fmt::format("a later frame has values beyond {}:{}, which are clipped", low, high),
        "give a wider --float-range"));
  }
  const std::optional<float> gate = settings.tracks.gate;
  if (tracks == nullptr || !gate || gate == said_gate_ || analysis.segments.size() < kCrowd ||
      info_of(settings.segments.mode).covers_frame || std::ranges::max(tracks->lengths) == 1)
    return problems;
  if (const float spacing = usual_spacing(analysis.segments); *gate > spacing) {
    said_gate_ = gate;
    problems.push_back(warning("tracks",
                               fmt::format("the gate of {} pixels is wide beside the {:.0f} between "
                                           "objects, so tracks may jump from one to another",
                                           *gate, spacing),
                               "give --track-gate auto"));
  }
  return problems;
}

}  // namespace voxscope
