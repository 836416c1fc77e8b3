#include "app/tracking/track_pairings.hpp"

#include <algorithm>
#include <numeric>

namespace voxscope {
namespace {

constexpr std::size_t kNearest = 8;   ///< A search stops widening once it has met this many tracks.
constexpr std::size_t kLargest = 64;  ///< This many segments and tracks are also compared by overlap.

float box_area(const Blob& blob) { return (blob.before.x + blob.after.x) * (blob.before.y + blob.after.y); }

float shared_box_area(const Blob& a, const Blob& b) {
  const float width = lesser(a.centre.x + a.after.x, b.centre.x + b.after.x) -
                      greater(a.centre.x - a.before.x, b.centre.x - b.before.x);
  const float height = lesser(a.centre.y + a.after.y, b.centre.y + b.after.y) -
                       greater(a.centre.y - a.before.y, b.centre.y - b.before.y);
  return greater(width, 0.0F) * greater(height, 0.0F);
}

float squared_distance(Vec2f a, Vec2f b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

/// A product of likenesses, so that one good match outweighs two poor ones.
float worth_of(const Blob& segment, const Blob& track, float gate) {
  const float shared = shared_box_area(segment, track);
  const float covered = box_area(segment) + box_area(track) - shared;
  const float distance = std::sqrt(squared_distance(segment.centre, track.centre));
  const float sizes = std::sqrt(lesser(segment.area, track.area) / greater(segment.area, track.area));
  const int colours = std::abs(segment.colour.red - track.colour.red) +
                      std::abs(segment.colour.green - track.colour.green) +
                      std::abs(segment.colour.blue - track.colour.blue);
  // trust * sizes * (1 + 2 * overlap) / (1 + 3 * distance / gate) / (1 + colours / 128), with one division.
  return track.trust * sizes * (covered + 2 * shared) * gate * 128 /
         (covered * (gate + 3 * distance) * (128 + colours));
}

/// The tracks sorted into square cells, about one a cell, that cover the segments' surroundings.
class TrackGrid {
 public:
  TrackGrid(std::span<const Blob> segments, std::span<const Blob> tracks) {
    Vec2f end = origin_ = segments.front().centre;
    for (const Blob& segment : segments) {
      origin_ = {lesser(origin_.x, segment.centre.x), lesser(origin_.y, segment.centre.y)};
      end = {greater(end.x, segment.centre.x), greater(end.y, segment.centre.y)};
    }
    const Vec2f extent{end.x - origin_.x + 1, end.y - origin_.y + 1};
    side_ = greater(2.0F, std::sqrt(extent.x * extent.y / static_cast<float>(tracks.size())));
    cells_ = {static_cast<int>(extent.x / side_) + 1, static_cast<int>(extent.y / side_) + 1};
    first_.resize(cells_.area() + 1);
    for (const Blob& track : tracks) ++first_[index_of(cell_of(track.centre))];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    members_.resize(tracks.size());
    for (int track = static_cast<int>(tracks.size()) - 1; track >= 0; --track)
      members_[--first_[index_of(cell_of(tracks[track].centre))]] = track;
  }

  /// Visits the tracks in widening rings of cells around `centre`, until `enough` or past `radius`.
  template <class Visit, class Enough>
  void search(Vec2f centre, float radius, const Visit& visit, const Enough& enough) const {
    const Vec2i middle = cell_of(centre);
    const auto visit_cells = [&](int left, int right, int y) {
      left = greater(left, 0);
      right = lesser(right, cells_.width - 1);
      if (left > right) return;
      for (int at = first_[index_of({left, y})]; at < first_[index_of({right, y}) + 1]; ++at)
        visit(members_[at]);
    };
    const int rings = lesser(static_cast<int>(radius / side_) + 1, greater(cells_.width, cells_.height));
    for (int ring = 1; ring <= rings && !enough(); ++ring) {
      for (int y = greater(middle.y - ring, 0); y <= lesser(middle.y + ring, cells_.height - 1); ++y) {
        if (ring == 1 || std::abs(y - middle.y) == ring) {
          visit_cells(middle.x - ring, middle.x + ring, y);
        } else {
          visit_cells(middle.x - ring, middle.x - ring, y);
          visit_cells(middle.x + ring, middle.x + ring, y);
        }
      }
    }
  }

 private:
  Vec2i cell_of(Vec2f point) const {
    return {static_cast<int>(clamped((point.x - origin_.x) / side_, 0.0F, cells_.width - 1.0F)),
            static_cast<int>(clamped((point.y - origin_.y) / side_, 0.0F, cells_.height - 1.0F))};
  }
  std::size_t index_of(Vec2i cell) const { return static_cast<std::size_t>(cell.y) * cells_.width + cell.x; }

  Vec2f origin_;
  float side_ = 1;
  Size2 cells_;
  std::vector<int> first_;  ///< Each cell's first member.
  std::vector<int> members_;
};

/// The indices of the largest blobs, in rising order.
std::vector<int> largest_of(std::span<const Blob> blobs) {
  std::vector<int> indices(blobs.size());
  std::iota(indices.begin(), indices.end(), 0);
  if (indices.size() <= kLargest) return indices;
  std::ranges::nth_element(indices, indices.begin() + kLargest, {},
                           [&](int index) { return std::pair(-blobs[index].area, index); });
  indices.resize(kLargest);
  std::ranges::sort(indices);
  return indices;
}

bool overlap_enough(const Blob& a, const Blob& b) {
  return 2 * shared_box_area(a, b) >= lesser(box_area(a), box_area(b)) &&
         8 * lesser(a.area, b.area) >= greater(a.area, b.area);
}

}  // namespace

Blob blob_of(const Segment& segment) {
  const Vec2f centre{static_cast<float>(segment.centroid().x), static_cast<float>(segment.centroid().y)};
  const Rect box = segment.box;
  return {.centre = centre,
          .before = {centre.x - box.left + 0.5F, centre.y - box.top + 0.5F},
          .after = {box.right() - 0.5F - centre.x, box.bottom() - 0.5F - centre.y},
          .area = static_cast<float>(segment.area),
          .class_index = segment.class_index,
          .colour = segment.colour,
          .person = segment.person};
}

std::vector<Pairing> track_pairings(std::span<const Blob> segments, std::span<const Blob> tracks,
                                    float gate) {
  if (segments.empty() || tracks.empty()) return {};
  const TrackGrid grid(segments, tracks);
  const std::vector<int> large_tracks = largest_of(tracks);
  const std::vector<int> large_segments = largest_of(segments);
  auto next_large = large_segments.begin();
  std::vector<int> paired_with(tracks.size(), -1);
  std::vector<Pairing> pairings;
  pairings.reserve(segments.size() * kNearest);
  for (int row = 0; row < std::ssize(segments); ++row) {
    const Blob& segment = segments[row];
    const std::size_t first = pairings.size();
    const auto pair_with = [&](int column) {
      if (tracks[column].class_index != segment.class_index || paired_with[column] == row) return;
      paired_with[column] = row;
      pairings.push_back({row, column, worth_of(segment, tracks[column], gate)});
    };
    grid.search(
        segment.centre, gate,
        [&](int column) {
          if (squared_distance(segment.centre, tracks[column].centre) <= gate * gate) pair_with(column);
        },
        [&] { return pairings.size() - first >= kNearest; });
    if (pairings.size() - first > 2 * kNearest) {
      const auto kept = pairings.begin() + static_cast<std::ptrdiff_t>(first);
      std::ranges::nth_element(kept, kept + 2 * kNearest, pairings.end(), {}, [](const Pairing& pairing) {
        return std::pair(-pairing.worth, pairing.column);
      });
      pairings.resize(first + 2 * kNearest);
    }
    if (next_large == large_segments.end() || *next_large != row) continue;
    ++next_large;
    for (const int column : large_tracks)
      if (overlap_enough(segment, tracks[column])) pair_with(column);
  }
  return pairings;
}

void pair_people(std::vector<Pairing>& pairings, std::span<const Blob> segments,
                 std::span<const Blob> tracks) {
  std::vector<Pairing> known;
  for (int row = 0; row < std::ssize(segments) && segments[row].person != 0; ++row) {
    const auto track = std::ranges::find(tracks, segments[row].person, &Blob::person);
    if (track != tracks.end()) known.push_back({row, static_cast<int>(track - tracks.begin()), 1});
  }
  for (const Pairing& pair : known)
    std::erase_if(pairings,
                  [&](const Pairing& other) { return other.row == pair.row || other.column == pair.column; });
  for (const Pairing& pair : known)
    pairings.insert(std::ranges::upper_bound(pairings, pair.row, {}, &Pairing::row), pair);
}

float usual_spacing(std::span<const Segment> segments) {
  constexpr std::size_t kSamples = 33;
  if (segments.size() < 2) return HUGE_VALF;
  std::vector<Vec2f> centres;
  centres.reserve(segments.size());
  for (const Segment& segment : segments) centres.push_back(blob_of(segment).centre);
  std::vector<float> nearest(lesser(kSamples, centres.size()), HUGE_VALF);
  for (std::size_t sample = 0; sample < nearest.size(); ++sample) {
    const Vec2f& own = centres[sample * centres.size() / nearest.size()];
    for (const Vec2f& other : centres)
      if (&other != &own) nearest[sample] = lesser(nearest[sample], squared_distance(own, other));
  }
  std::ranges::sort(nearest);
  return std::sqrt(nearest[nearest.size() / 2]);
}

}  // namespace voxscope
