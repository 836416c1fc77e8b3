#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "core/frames/frame_set.hpp"
#include "core/results/report.hpp"
#include "core/results/tracks.hpp"

namespace voxscope {

/// What a table's rows share, beyond their frame.
struct TableFacts {
  std::vector<std::string> class_names;
  std::optional<PixelScale> scale;
  std::vector<NamedPlace> zones;
  bool has_speed = false;
  bool others_have_scale = false;   ///< Other files of the table do, so it has those columns.
  std::optional<std::string> file;  ///< Nothing where all frames come from one.
};

/// `provenance` may be null.
TableFacts facts_of(const Settings& settings, const Provenance* provenance);

/// One segment of one frame: all that a column can be worked out from.
struct SegmentRow {
  i64 frame;
  double time_s;
  const Analysis& analysis;
  const Tracks& tracks;
  const TableFacts& facts;
  std::size_t index;
  const Segment& segment = analysis.segments[index];
  mutable std::optional<Ellipse> known_ellipse{};

  /// Worked out once for the columns that share it.
  const Ellipse& ellipse() const {
    return known_ellipse ? *known_ellipse : known_ellipse.emplace(ellipse_of(segment));
  }
  Vec3<double> position_m() const;
  // These give NaN where the frame lacks what they need.
  Vec2<double> pixel() const;
  double perimeter() const;
  Vec2<double> intensity_range() const;
  double intensity(u64 IntensitySums::* sum) const;
  double speed(Vec2<double> unit) const;
};

/// When a column appears.
enum class ColumnGroup {
  Always,
  Depth,
  Scale,
  Shape,
  ScaledShape,
  Intensity,
  Speed,
  ScaledSpeed,
  Zone,
  File,
  Masks,
  Channel  ///< The caller makes these columns, and gives their values with the rows.
};

/// In place of decimals, for values whose size depends on a unit: eight significant digits.
constexpr int kSignificant = -1;

/// A column of the segment table, in files and in the window.
struct SegmentColumn {
  ColumnGroup group;
  std::string_view name;
  int decimals;                        ///< In files: 0, 4, 6 or kSignificant.
  double (*value)(const SegmentRow&);  ///< NaN is an empty cell. Null for text.
  const char* title = nullptr;         ///< In the window. Null: it is not among the measurements there.
  const char* help = "";
  double shown_scale = 1;  ///< From the files' unit to the window's.
  int shown_decimals = 1;
  std::string_view (*text)(const SegmentRow&) = nullptr;
  std::size_t place = 0;  ///< Of a channel's column, among those.
};

using Columns = std::vector<const SegmentColumn*>;

/// Those that apply, in the order of the files.
Columns columns_for(const Analysis& analysis = {}, const TableFacts& facts = {});

}  // namespace voxscope
