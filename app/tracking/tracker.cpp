#include "app/tracking/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/tracking/crowd.hpp"
#include "app/tracking/frame_edges.hpp"

namespace voxscope {
namespace {

constexpr int kEstablished = 3;  ///< Frames after which a track's velocity means something.
constexpr int kMaxHiddenFrames = 300;
constexpr float kHiddenTrust = 0.25F;  ///< Keeps a merged segment's number from flipping between its tracks.

bool box_holds(const Blob& blob, Vec2f point) {
  return point.x >= blob.centre.x - blob.before.x && point.x <= blob.centre.x + blob.after.x &&
         point.y >= blob.centre.y - blob.before.y && point.y <= blob.centre.y + blob.after.y;
}

/// The predicted centre, moved just enough for its box to lie inside a merged segment's.
Vec2f kept_inside(const Blob& predicted, const Blob& merged) {
  const auto along = [&](float Vec2f::* axis) {
    const float low = merged.centre.*axis - merged.before.*axis + predicted.before.*axis;
    const float high = merged.centre.*axis + merged.after.*axis - predicted.after.*axis;
    return low <= high ? clamped(predicted.centre.*axis, low, high) : (low + high) / 2;
  };
  return {along(&Vec2f::x), along(&Vec2f::y)};
}

/// From 1 down, whatever the brightness, which changes as an object turns or passes through shade.
float tint_likeness(Rgba a, Rgba b) {
  const Vec3f step = Vec3i{a.red - b.red, a.green - b.green, a.blue - b.blue}.as<float>();
  const float mean = (step.x + step.y + step.z) / 3;
  const float apart = (std::abs(step.x - mean) + std::abs(step.y - mean) + std::abs(step.z - mean)) / 10;
  return 1 / (1 + apart * apart);
}

void count_stay(Track& track, bool has_leapt) {
  if (has_leapt && track.stay >= track.home_stay)
    track.home = track.last_centre, track.home_stay = track.stay;
  track.stay = has_leapt ? 0 : track.stay + 1;
}

/// From one frame's tracks to the next's.
class TrackStep {
 public:
  TrackStep(const TrackState& before, TrackState& after, float frames, Size2 size,
            const TrackSettings& settings, int animals)
      : before_(before),
        after_(after),
        frames_(frames),
        size_(size),
        settings_(settings),
        animals_(animals) {}

  Tracks run(std::span<const Segment> segments, bool keep_paths);

 private:
  std::vector<Blob> predictions() const;
  /// Moves the predictions along with the crowd, and returns the gate that suits it.
  float follow_crowd(std::span<const Blob> segments, float spacing, std::span<Blob> predicted) const;
  /// Continues what has outrun the crowd's gate twice, by equal steps.
  void catch_runners(std::span<int> origins, std::span<const Blob> segments) const;
  bool leaves(const Track& track, const Blob& predicted) const;
  std::vector<Pairing> pairings_of(std::span<const Blob> segments, std::span<const Blob> predicted,
                                   float gate) const;
  /// For each track, the segment that it has merged into, or -1.
  std::vector<int> hosts(std::span<const Pairing> pairings, std::span<const int> continued,
                         std::span<const Blob> segments, std::span<const Blob> predicted) const;
  /// Gives the segments that would be an animal too many the nearest tracks that are left.
  void reclaim(std::span<int> origins, std::span<const Blob> segments, std::span<const Blob> predicted) const;
  /// Gives an animal that is back where its track leapt away that track again.
  void bring_home(std::span<int> origins, std::span<const Blob> segments, float gate) const;
  void record(Track& track, Vec2f centre, Tracks& tracks) const;
  Track measured(Track track, const Blob& segment) const;
  /// Returns the segments' paths.
  std::vector<TrackPath> extend_paths(std::span<const int> origins, std::span<const Blob> segments);

  const TrackState& before_;
  TrackState& after_;
  float frames_;
  Size2 size_;
  const TrackSettings& settings_;
  int animals_;
};

std::vector<Blob> TrackStep::predictions() const {
  std::vector<Blob> predicted;
  predicted.reserve(before_.tracks.size());
  for (const Track& track : before_.tracks) {
    Blob& blob = predicted.emplace_back(track.blob);
    blob.centre = {blob.centre.x + track.velocity.x * frames_, blob.centre.y + track.velocity.y * frames_};
    blob.trust = track.hidden > 0 ? kHiddenTrust : 1 / (1 + 0.1F * track.missed);
    // A fragment must not take an object from the track that has followed it.
    if (track.length < settings_.least_length) blob.trust /= 2;
  }
  return predicted;
}

float TrackStep::follow_crowd(std::span<const Blob> segments, float spacing,
                              std::span<Blob> predicted) const {
  std::vector<std::size_t> present;
  std::vector<float> across, down;
  for (std::size_t index = 0; index < predicted.size(); ++index) {
    const Track& track = before_.tracks[index];
    if (track.missed + track.hidden > 0) continue;
    present.push_back(index);
    if (track.seen > 1) across.push_back(track.velocity.x), down.push_back(track.velocity.y);
  }
  if (present.size() < kLeastCrowd) return kWideGate;
  const auto median = [](std::vector<float>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? 0 : *middle;
  };
  const auto moved = [](Vec2f place, Vec2f step) { return Vec2f{place.x + step.x, place.y + step.y}; };
  const Vec2f drift{median(across) * frames_, median(down) * frames_};
  std::vector<Vec2f> due(present.size());
  std::ranges::transform(present, due.begin(),
                         [&](std::size_t index) { return moved(before_.tracks[index].blob.centre, drift); });
  const Vec2f shift = common_shift(due, segments, spacing);
  for (Vec2f& place : due) place = moved(place, shift);
  for (std::size_t index = 0; index < predicted.size(); ++index) {
    // A new track has no velocity of its own yet.
    const Vec2f centre = predicted[index].centre;
    predicted[index].centre = moved(before_.tracks[index].seen == 1 ? moved(centre, drift) : centre, shift);
  }
  return crowd_gate(due, segments, spacing);
}

void TrackStep::catch_runners(std::span<int> origins, std::span<const Blob> segments) const {
  constexpr std::size_t kMost = 64;
  std::vector<bool> is_taken(before_.tracks.size());
  std::vector<int> rows, young, lost;
  for (int row = 0; row < std::ssize(origins); ++row)
    origins[row] < 0 ? rows.push_back(row) : void(is_taken[origins[row]] = true);
  for (int column = 0; column < std::ssize(before_.tracks); ++column) {
    const Track& track = before_.tracks[column];
    if (!is_taken[column] && track.missed == 0 && track.length == 1) young.push_back(column);
    if (!is_taken[column] && track.missed == 1 && track.length == 1) lost.push_back(column);
  }
  if (greater(rows.size(), greater(young.size(), lost.size())) > kMost) return;
  for (const int column : young) {
    const Blob& middle = before_.tracks[column].blob;
    const auto row = std::ranges::find_if(rows, [&](int index) {
      const Blob& segment = segments[index];
      const Vec2f step{segment.centre.x - middle.centre.x, segment.centre.y - middle.centre.y};
      const float length = std::hypot(step.x, step.y);
      return origins[index] < 0 && length <= kWideGate && segment.class_index == middle.class_index &&
             std::ranges::any_of(
                 lost,
                 [&](int earlier) {
                   const Vec2f from = before_.tracks[earlier].last_centre;
                   return std::hypot(from.x + step.x - middle.centre.x, from.y + step.y - middle.centre.y) <
                          1 + length / 10;
                 });
    });
    if (row != rows.end()) origins[*row] = column;
  }
}

bool TrackStep::leaves(const Track& track, const Blob& predicted) const {
  if (animals_ > 0) return false;
  // One that vanished in mid-frame has not left, wherever its course would take it.
  if (track.missed > 0) return track.leaving;
  return track.seen == kEstablished && is_leaving(predicted, track.velocity, size_);
}

std::vector<Pairing> TrackStep::pairings_of(std::span<const Blob> segments, std::span<const Blob> predicted,
                                            float gate) const {
  std::vector<Pairing> pairings = track_pairings(segments, predicted, gate);
  std::vector<bool> leaving(predicted.size());
  for (std::size_t column = 0; column < predicted.size(); ++column)
    leaving[column] = leaves(before_.tracks[column], predicted[column]);
  std::erase_if(pairings, [&](const Pairing& pairing) {
    if (!leaving[pairing.column]) return false;
    const Track& track = before_.tracks[pairing.column];
    const float frames = frames_ + track.missed;
    return enters_elsewhere(segments[pairing.row], predicted[pairing.column],
                            {track.velocity.x * frames, track.velocity.y * frames}, size_);
  });
  // Only a colour that has been averaged is steady enough to count for much.
  if (settings_.memory > 1)
    for (Pairing& pairing : pairings)
      pairing.worth *= tint_likeness(segments[pairing.row].colour, predicted[pairing.column].colour);
  pair_people(pairings, segments, predicted);
  return pairings;
}

std::vector<int> TrackStep::hosts(std::span<const Pairing> pairings, std::span<const int> continued,
                                  std::span<const Blob> segments, std::span<const Blob> predicted) const {
  constexpr float kTaken = 1e9F;
  std::vector<int> host(predicted.size(), -1);
  std::vector<float> best(predicted.size());
  for (const int column : continued)
    if (column >= 0) best[column] = kTaken;
  for (const auto [row, column, worth] : pairings) {
    const Track& track = before_.tracks[column];
    if (worth <= best[column] || track.seen < kEstablished || track.missed > 0) continue;
    if (track.hidden >= kMaxHiddenFrames || 8 * track.blob.area < segments[row].area) continue;
    // A merge begins with the host growing. Otherwise the track has merely vanished near another.
    const bool joins =
        track.hidden > 0 ||
        (continued[row] >= 0 && segments[row].area > predicted[continued[row]].area + track.blob.area / 4);
    if (!joins || !box_holds(segments[row], predicted[column].centre)) continue;
    best[column] = worth;
    host[column] = row;
  }
  return host;
}

Track TrackStep::measured(Track track, const Blob& segment) const {
  // The blob has moved on by the old velocity in every frame but the last, so this is the mean error.
  const float frames = greater(frames_ + track.missed, 1.0F);
  const float share = 1.0F / lesser(track.length, settings_.memory);
  const float gain = (track.seen == 1 ? 1 : lesser(0.5F, share)) / frames;
  track.velocity.x += gain * (segment.centre.x - track.blob.centre.x - track.velocity.x * frames_);
  track.velocity.y += gain * (segment.centre.y - track.blob.centre.y - track.velocity.y * frames_);
  const Rgba before = std::exchange(track.blob, segment).colour;
  for (const auto channel : {&Rgba::red, &Rgba::green, &Rgba::blue})
    track.blob.colour.*channel = static_cast<u8>(
        std::lround(std::lerp(1.0F * before.*channel, 1.0F * segment.colour.*channel, share)));
  track.seen = lesser(track.seen + 1, kEstablished);
  track.missed = track.hidden = 0;
  track.leaving = false;
  return track;
}

void TrackStep::bring_home(std::span<int> origins, std::span<const Blob> segments, float gate) const {
  for (int column = 0; column < std::ssize(before_.tracks); ++column) {
    const Track& track = before_.tracks[column];
    for (std::size_t row = 0; row < segments.size() && track.stay < track.home_stay; ++row) {
      const Vec2f centre = segments[row].centre;
      if (origins[row] >= 0 || std::hypot(centre.x - track.home.x, centre.y - track.home.y) > gate) continue;
      std::ranges::replace(origins, column, -1);
      origins[row] = column;
      break;
    }
  }
}

void TrackStep::reclaim(std::span<int> origins, std::span<const Blob> segments,
                        std::span<const Blob> predicted) const {
  while (std::ssize(predicted) + std::ranges::count(origins, -1) > animals_) {
    std::tuple<float, int, int> nearest{HUGE_VALF, -1, -1};
    for (int column = 0; column < std::ssize(predicted); ++column) {
      if (std::ranges::count(origins, column) > 0) continue;
      const Vec2f due = predicted[column].centre;
      for (int row = 0; row < std::ssize(segments); ++row)
        if (origins[row] < 0)
          nearest = std::min(
              nearest,
              {std::hypot(segments[row].centre.x - due.x, segments[row].centre.y - due.y), row, column});
    }
    const auto [distance, row, column] = nearest;
    if (row < 0) return;
    origins[row] = column;
  }
}

void TrackStep::record(Track& track, Vec2f centre, Tracks& tracks) const {
  const auto seconds = static_cast<float>(track.length > 0 ? after_.time_s - track.last_time_s : NAN);
  tracks.numbers.push_back(track.number);
  tracks.lengths.push_back(++track.length);
  tracks.velocities.push_back(
      {(centre.x - track.last_centre.x) / seconds, (centre.y - track.last_centre.y) / seconds});
  track.last_centre = centre;
  track.last_time_s = after_.time_s;
}

Tracks TrackStep::run(std::span<const Segment> segments, bool keep_paths) {
  std::vector<Blob> blobs(segments.size());
  std::ranges::transform(segments, blobs.begin(), blob_of);
  std::vector<Blob> predicted = predictions();
  const bool is_crowd = !settings_.gate && blobs.size() >= kLeastCrowd;
  const float gate = is_crowd ? follow_crowd(blobs, greater(usual_spacing(segments), 1.0F), predicted)
                              : settings_.gate.value_or(kWideGate);
  const std::vector<Pairing> pairings = pairings_of(blobs, predicted, gate);
  // For each track of the new state, the one that it continues, or -1.
  std::vector<int> origins =
      best_assignment(pairings, static_cast<int>(blobs.size()), static_cast<int>(predicted.size()));
  if (is_crowd) catch_runners(origins, blobs);
  const std::vector<int> within_gate = animals_ > 0 ? origins : std::vector<int>();
  if (animals_ > 0) bring_home(origins, blobs, gate), reclaim(origins, blobs, predicted);
  const std::vector<int> host = hosts(pairings, origins, blobs, predicted);
  std::vector<bool> merged(blobs.size());
  std::vector<bool> continued(predicted.size());
  for (const int row : host)
    if (row >= 0) merged[row] = true;

  after_.tracks.clear();
  after_.last_number = before_.last_number;
  Tracks tracks;
  for (std::size_t row = 0; row < blobs.size(); ++row) {
    const int origin = origins[row];
    if (origin < 0) {
      after_.last_number = greater(after_.last_number + 1, 1U);
      after_.tracks.push_back({after_.last_number, blobs[row]});
    } else if (merged[row]) {
      // The centroid of two objects says nothing of either's motion, so both keep their course.
      Track& track = after_.tracks.emplace_back(before_.tracks[origin]);
      track.blob.centre = kept_inside(predicted[origin], blobs[row]);
      track.missed = track.hidden = 0;
    } else {
      after_.tracks.push_back(measured(before_.tracks[origin], blobs[row]));
    }
    if (origin >= 0) continued[origin] = true;
    if (animals_ > 0) count_stay(after_.tracks.back(), origins[row] != within_gate[row]);
    record(after_.tracks.back(), blobs[row].centre, tracks);
  }
  for (int origin = 0; origin < std::ssize(predicted); ++origin) {
    const bool hides = host[origin] >= 0;
    if (continued[origin] || (!hides && animals_ == 0 && before_.tracks[origin].missed >= settings_.gap))
      continue;
    const bool leaving = !hides && leaves(before_.tracks[origin], predicted[origin]);
    if (leaving && has_left(predicted[origin], before_.tracks[origin].velocity, size_)) continue;
    Track& track = after_.tracks.emplace_back(before_.tracks[origin]);
    track.leaving = leaving;
    track.blob.centre =
        hides ? kept_inside(predicted[origin], blobs[host[origin]]) : predicted[origin].centre;
    ++(hides ? track.hidden : track.missed);
    if (track.missed > settings_.gap) track.velocity = {};
    origins.push_back(origin);
    tracks.unseen.push_back(track.number);
  }

  after_.paths.clear();
  if (keep_paths && blobs.size() <= Tracker::kMaxPaths) tracks.paths = extend_paths(origins, blobs);
  return tracks;
}

std::vector<TrackPath> TrackStep::extend_paths(std::span<const int> origins, std::span<const Blob> segments) {
  for (const int origin : origins)
    after_.paths.push_back(origin < 0 || before_.paths.empty() ? TrackPath{} : before_.paths[origin]);
  for (std::size_t row = 0; row < segments.size(); ++row) {
    TrackPath& path = after_.paths[row];
    if (path.count == TrackPath::kLength) {
      std::shift_left(path.points.begin(), path.points.end(), 1);
      --path.count;
    }
    path.points[path.count++] = segments[row].centre;
  }
  return {after_.paths.begin(), after_.paths.begin() + std::ssize(segments)};
}

}  // namespace

Tracks Tracker::step(TrackedFrame frame, std::span<const Segment> segments, const TrackSettings& settings,
                     bool keep_paths, int animals) {
  frame.layout.format = {};  // An object is the same one in grey and in colour.
  const auto step = history_.step(frame.moment, frame.layout);
  const TrackState none{.last_number = step.earlier != nullptr ? step.earlier->last_number : 0};
  const TrackState& before = step.before != nullptr ? *step.before : none;
  step.now.time_s = frame.time_s;
  step.now.pace = before.pace;
  const auto [frames, growth] = step.before != nullptr
                                    ? step.now.pace.advance(frame.time_s - before.time_s, step.elapsed)
                                    : Pace::Step{};
  Tracks tracks =
      TrackStep(before, step.now, frames, frame.layout.size, settings, animals).run(segments, keep_paths);
  if (growth != 1)
    for (Track& track : step.now.tracks)
      track.velocity = {track.velocity.x * growth, track.velocity.y * growth};
  return tracks;
}

}  // namespace voxscope
