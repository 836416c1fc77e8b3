#pragma once

#include <span>
#include <vector>

#include "app/tracking/assignment.hpp"
#include "core/results/segment.hpp"

namespace voxscope {

/// What tracking compares: a segment as measured, or a track as predicted.
struct Blob {
  Vec2f centre;
  Vec2f before, after;  ///< How far its box reaches from the centre, towards lower and higher coordinates.
  float area = 0;
  float trust = 1;  ///< Below 1 for a track that has been out of sight.
  int class_index = -1;
  Rgba colour{};
  u32 person = 0;
};

Blob blob_of(const Segment& segment);

/// The tracks (columns) that each segment (row) might continue, and how well.
///
/// They are of its class and either among the nearest within `gate`, or large and overlapping it. Bounding
/// their number keeps the cost linear however crowded the frame is.
std::vector<Pairing> track_pairings(std::span<const Blob> segments, std::span<const Blob> tracks, float gate);

/// Where a segment and a track are known to be one person, leaves each with only the other.
void pair_people(std::vector<Pairing>& pairings, std::span<const Blob> segments,
                 std::span<const Blob> tracks);

/// The median distance from a segment to the nearest other. Infinite for fewer than two.
float usual_spacing(std::span<const Segment> segments);

}  // namespace voxscope
