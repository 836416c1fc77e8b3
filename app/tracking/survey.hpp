#pragma once

#include "core/results/segment.hpp"
#include "core/results/tracks.hpp"
#include "core/settings/settings.hpp"

#include <map>
#include <span>

namespace voxscope {

/// What one track has done.
struct TrackSummary {
  u32 number = 0;
  int class_index = -1;
  i64 first_frame = 0, last_frame = 0, frames = 0;
  double first_s = 0, last_s = 0;
  double distance = 0, real_distance = 0;
  std::vector<double> seconds_in;    ///< For each zone.
  std::vector<Crossings> crossings;  ///< For each line.
  double unseen_s = 0;               ///< Across the frames that lack it. That time is in no zone.
  std::string file;                  ///< Of its first frame.
};

/// Follows tracks through the zones and over the lines. It holds only those that have not ended.
class TrackSurvey {
 public:
  explicit TrackSurvey(const MeasureSettings& settings)
      : zones_(settings.zones), lines_(settings.lines), totals_(lines_.size()) {}

  struct Frame {
    i64 index;
    double time_s;
    std::span<const Segment> segments;
    const Tracks& tracks;
    Vec2<double> pixel{1, 1};                     ///< Its sides, for real distances.
    const std::vector<bool>* left_out = nullptr;  ///< For each segment, or empty.
    std::string file{};
  };

  /// Returns the tracks that have ended, by number.
  std::vector<TrackSummary> add(const Frame& frame);
  /// Ends every track.
  std::vector<TrackSummary> finish();
  /// For each line, of all tracks so far.
  const std::vector<Crossings>& totals() const { return totals_; }

 private:
  struct Followed {
    TrackSummary summary;
    Vec2<double> centre;
    std::vector<std::optional<Vec2<double>>>
        clear_of;  ///< For each line, where it last was clearly on one side.
    i64 alive_in = 0;
  };
  void cross(Followed& track, const Segment& segment);

  std::vector<NamedPlace> zones_, lines_;
  std::vector<Crossings> totals_;
  std::map<u32, Followed> followed_;
};

}  // namespace voxscope
