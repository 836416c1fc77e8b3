#include "core/columns.hpp"

#include <array>
#include <numbers>

namespace voxscope {
namespace {

std::string_view class_of(const SegmentRow& row) {
  return row.segment.class_index < 0 ? std::string_view() : row.facts.class_names.at(row.segment.class_index);
}

}  // namespace

Vec3<double> SegmentRow::position_m() const {
  return (analysis.has_depth ? analysis.depths[index] : DepthSums{}).mean(analysis.camera.pinhole);
}

// clang-format off
#define VALUE(expression) [](const SegmentRow& row) { return static_cast<double>(row.expression); }

Columns columns_for(const Analysis& analysis) {
  using enum ColumnGroup;
  // Scripts rely on the order, so a new column goes at the end.
  static constexpr auto kColumns = std::to_array<SegmentColumn>({
    {Always, "frame", 0, VALUE(frame)},
    {Always, "time_s", 6, VALUE(time_s)},
    {Always, "id", 0, VALUE(index + 1)},
    {Always, "track", 0, VALUE(tracks.numbers.at(row.index))},
    {.group = Always, .name = "class", .text = class_of},
    {Always, "area", 0, VALUE(segment.area), "Area", "In pixels."},
    {Always, "x", 4, VALUE(segment.centroid().x), "x", "The centroid."},
    {Always, "y", 4, VALUE(segment.centroid().y), "y", "The centroid."},
    {Always, "left", 0, VALUE(segment.box.left)},
    {Always, "top", 0, VALUE(segment.box.top)},
    {Always, "width", 0, VALUE(segment.box.width), "Width", "Of the bounding box."},
    {Always, "height", 0, VALUE(segment.box.height), "Height", "Of the bounding box."},
    {Always, "red", 4, VALUE(segment.mean_colour().x)},
    {Always, "green", 4, VALUE(segment.mean_colour().y)},
    {Always, "blue", 4, VALUE(segment.mean_colour().z)},
    {Always, "major", 4, VALUE(ellipse().major), "Major", "The long axis of the ellipse with the same second moments."},
    {Always, "minor", 4, VALUE(ellipse().minor), "Minor", "Its short axis."},
    {Always, "angle", 6, VALUE(ellipse().angle), "Angle (°)",
     "Of the long axis, in degrees from the vertical. CSV files give radians.", 180 / std::numbers::pi},
    {Depth, "x_m", 4, VALUE(position_m().x), "x (m)", "The mean position, rightwards from the camera.", 1, 3},
    {Depth, "y_m", 4, VALUE(position_m().y), "y (m)", "The mean position, downwards from the camera.", 1, 3},
    {Depth, "z_m", 4, VALUE(position_m().z), "z (m)", "The mean distance along the camera's axis.", 1, 3},
  });
  Columns columns;
  for (const SegmentColumn& column : kColumns)
    if (column.group == Always || analysis.has_depth) columns.push_back(&column);
  return columns;
}
// clang-format on

}  // namespace voxscope
