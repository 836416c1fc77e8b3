#pragma once

#include <span>
#include <vector>

#include "app/tracking/pace.hpp"
#include "app/tracking/track_pairings.hpp"
#include "core/frames/frame_set.hpp"
#include "core/frames/history.hpp"
#include "core/results/tracks.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

struct Track {
  u32 number = 0;
  Blob blob;
  Vec2f velocity;        ///< Pixels per frame, at the usual pace.
  int seen = 1;          ///< Frames in which it was measured alone, up to the few that matter.
  int missed = 0;        ///< Frames since it was last seen.
  int hidden = 0;        ///< Frames that it has spent inside another track's segment.
  bool leaving = false;  ///< It went out of sight while moving over an edge of the frame.
  int length = 0;        ///< Frames in which it has had a segment.
  Vec2f last_centre{};   ///< Of the latest of those segments.
  double last_time_s = 0;
  // An animal's track that leaps may have been taken by a visitor.
  Vec2f home{};       ///< Where its longest stay ended.
  int home_stay = 0;  ///< The frames of that stay.
  int stay = 0;       ///< Frames since its latest leap.
};

/// The tracks after a frame: one for each of its segments, in their order, then those out of sight.
struct TrackState {
  std::vector<Track> tracks;
  std::vector<TrackPath> paths;  ///< One a track, or none.
  u32 last_number = 0;
  double time_s = 0;
  Pace pace;

  std::size_t bytes() const { return tracks.size() * sizeof(Track) + paths.size() * sizeof(TrackPath); }
};

/// What the tracker knows of a frame beside its segments.
struct TrackedFrame {
  Moment moment;
  FrameLayout layout;
  double time_s = 0;
};

/// Gives segments numbers that persist from frame to frame. docs/reference.md has the rules.
class Tracker {
 public:
  /// Frames with more segments than this have no paths, which would take gigabytes and show nothing.
  static constexpr std::size_t kMaxPaths = 50000;

  /// Where the frame does not continue the one before, every track ends, and later ones get new numbers.
  /// With a number of `animals`, no track ends, and none starts beyond that many.
  Tracks step(TrackedFrame frame, std::span<const Segment> segments, const TrackSettings& settings,
              bool keep_paths = false, int animals = 0);

 private:
  History<TrackState, FrameLayout> history_;
};

}  // namespace voxscope
