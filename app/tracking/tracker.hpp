#pragma once

#include <span>
#include <vector>

#include "app/tracking/track_pairings.hpp"
#include "core/settings.hpp"
#include "core/tracks.hpp"

namespace voxscope {

/// Gives segments numbers that persist from frame to frame. docs/reference.md has the rules.
class Tracker {
 public:
  /// Frames with more segments than this have no paths, which would take gigabytes and show nothing.
  static constexpr std::size_t kMaxPaths = 50000;

  /// Makes the latest step final and moves on to another frame. A new size ends every track, and an index
  /// that does not rise starts afresh.
  void advance(i64 index, Size2 size);
  /// Tracks the current frame. Without an `advance` in between, it replaces the step before.
  void step(std::span<const Segment> segments, const TrackSettings& settings, bool keep_paths = false);
  /// Ends every track. Later ones still get new numbers.
  void end_tracks();

  const Tracks& tracks() const { return tracks_; }

 private:
  struct Track {
    u32 number = 0;
    Blob blob;
    Vec2f velocity;  ///< Pixels a frame.
    int seen = 1;    ///< Frames in which it was measured alone, up to the few that matter.
    int missed = 0;  ///< Frames since it was last seen.
    int hidden = 0;  ///< Frames that it has spent inside another track's segment.
  };
  /// The tracks after a step: one for each of its segments, in their order, then those out of sight.
  struct State {
    std::vector<Track> tracks;
    std::vector<TrackPath> paths;  ///< One a track, or none.
    u32 last_number = 0;
  };

  std::vector<Blob> predictions() const;
  /// For each track, the segment that it has merged into, or -1.
  std::vector<int> hosts(std::span<const Pairing> pairings, std::span<const int> continued,
                         std::span<const Blob> segments, std::span<const Blob> predicted) const;
  Track measured(Track track, const Blob& segment) const;
  void extend_paths(std::span<const int> origins, std::span<const Blob> segments);

  State before_, after_;
  bool stepped_ = false;
  i64 index_ = -1;
  Size2 size_;
  float frames_ = 1;  ///< Since the step that made `before_`.
  Tracks tracks_;
};

}  // namespace voxscope
