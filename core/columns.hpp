#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/segment.hpp"

namespace voxscope {

/// One segment of one frame: all that a column can be worked out from.
struct SegmentRow {
  SegmentRow(i64 frame_index, double time, u32 label, u32 track_number, const Segment& measured)
      : frame(frame_index), time_s(time), id(label), track(track_number), segment(measured) {}

  i64 frame;
  double time_s;
  u32 id, track;
  const Segment& segment;

  /// Worked out once for the columns that share it.
  const Ellipse& ellipse() const { return ellipse_ ? *ellipse_ : ellipse_.emplace(ellipse_of(segment)); }

 private:
  mutable std::optional<Ellipse> ellipse_;
};

/// A column of the segment table, in files and in the window.
struct SegmentColumn {
  std::string_view name;
  int decimals;                        ///< In files: 0, 4 or 6.
  double (*value)(const SegmentRow&);  ///< Null for the class, which is text.
  const char* title = nullptr;         ///< In the window. Null: it is not among the measurements there.
  const char* help = "";
  double shown_scale = 1;  ///< From the files' unit to the window's.
};

/// In the order of the files. Scripts rely on it, so a new column goes at the end.
std::span<const SegmentColumn> segment_columns();

}  // namespace voxscope
