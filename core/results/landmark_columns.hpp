#pragma once

#include "core/results/people.hpp"
#include "core/results/segment.hpp"

// The table of landmarks, for the files and the library alike.

namespace voxscope {

struct LandmarkRow {
  std::size_t segment;  ///< Its person's row in the table of segments.
  u32 track;
  BodyPart part;
  int index;
  Landmark landmark;
};

/// Of the people who have a segment, in the segments' order. `tracks` has a number for each segment.
std::vector<LandmarkRow> landmark_rows(std::span<const Person> people, std::span<const Segment> segments,
                                       std::span<const u32> tracks);

/// It has a value or a text.
struct LandmarkColumn {
  std::string_view name;
  double (*value)(const LandmarkRow&) = nullptr;
  int decimals = 0;
  std::string_view (*text)(const LandmarkRow&) = nullptr;
};
std::span<const LandmarkColumn> landmark_columns();

}  // namespace voxscope
