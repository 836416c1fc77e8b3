#include "app/tracking/survey.hpp"

#include <cmath>
#include <utility>

namespace voxscope {

namespace {

using Point = Vec2<double>;

/// How far `point` is on the forward side of the line through the other two.
double offset(Point point, Point from, Point to) {
  return ((point.x - from.x) * (to.y - from.y) - (point.y - from.y) * (to.x - from.x)) /
         std::hypot(to.x - from.x, to.y - from.y);
}

}  // namespace

std::vector<TrackSummary> TrackSurvey::add(const Frame& frame) {
  for (std::size_t index = 0; index < frame.segments.size(); ++index) {
    if (frame.left_out != nullptr && !frame.left_out->empty() && (*frame.left_out)[index]) continue;
    const Segment& segment = frame.segments[index];
    const Point centre = segment.centroid();
    const auto [entry, is_new] = followed_.try_emplace(frame.tracks.numbers[index]);
    Followed& track = entry->second;
    TrackSummary& summary = track.summary;
    if (is_new) {
      summary = {entry->first, segment.class_index, frame.index, frame.index, 0, frame.time_s, frame.time_s};
      track.alive_in = frame.index;
      summary.seconds_in.resize(zones_.size());
      summary.crossings.resize(lines_.size());
      summary.file = frame.file;
      track.clear_of.resize(lines_.size());
      track.centre = centre;
    }
    const Point step{centre.x - track.centre.x, centre.y - track.centre.y};
    summary.distance += std::hypot(step.x, step.y);
    summary.real_distance += std::hypot(step.x * frame.pixel.x, step.y * frame.pixel.y);
    const double seconds = frame.time_s - summary.last_s;
    const bool was_seen = summary.last_frame == track.alive_in;
    if (!was_seen) summary.unseen_s += seconds;
    for (std::size_t zone = 0; zone < zones_.size() && was_seen; ++zone)
      if (zones_[zone].place.contains(centre.x, centre.y)) summary.seconds_in[zone] += seconds;
    cross(track, segment);
    ++summary.frames;
    summary.last_frame = track.alive_in = frame.index;
    summary.last_s = frame.time_s;
    track.centre = centre;
  }
  for (const u32 number : frame.tracks.unseen)
    if (const auto entry = followed_.find(number); entry != followed_.end())
      entry->second.alive_in = frame.index;
  std::vector<TrackSummary> ended;
  for (auto entry = followed_.begin(); entry != followed_.end();) {
    const auto own = entry++;
    if (own->second.alive_in != frame.index)
      ended.push_back(std::move(followed_.extract(own).mapped().summary));
  }
  return ended;
}

std::vector<TrackSummary> TrackSurvey::finish() { return add({-1, 0, {}, {}}); }

void TrackSurvey::cross(Followed& track, const Segment& segment) {
  // A centroid trembles, so one that rests on a line must not count again and again.
  const double margin = greater(0.5, 0.1 * lesser(segment.box.width, segment.box.height));
  const Point centre = segment.centroid();
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    const auto& ends = lines_[line].place.points;
    const Point from{ends[0].x, ends[0].y};
    const Point to{ends[1].x, ends[1].y};
    const double side = offset(centre, from, to);
    if (std::abs(side) < margin) continue;
    const std::optional<Point> before = std::exchange(track.clear_of[line], centre);
    if (!before || side * offset(*before, from, to) > 0 ||
        offset(from, *before, centre) * offset(to, *before, centre) > 0)
      continue;
    for (Crossings* crossings : {&track.summary.crossings[line], &totals_[line]})
      ++(side > 0 ? crossings->forward : crossings->back);
  }
}

}  // namespace voxscope
