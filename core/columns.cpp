#include "core/columns.hpp"

#include <array>
#include <numbers>

namespace voxscope {

// clang-format off
#define VALUE(expression) [](const SegmentRow& row) { return static_cast<double>(row.expression); }

std::span<const SegmentColumn> segment_columns() {
  static constexpr auto kColumns = std::to_array<SegmentColumn>({
    {"frame", 0, VALUE(frame)},
    {"time_s", 6, VALUE(time_s)},
    {"id", 0, VALUE(id)},
    {"track", 0, VALUE(track)},
    {"class", 0, nullptr},
    {"area", 0, VALUE(segment.area), "Area", "In pixels."},
    {"x", 4, VALUE(segment.centroid().x), "x", "The centroid."},
    {"y", 4, VALUE(segment.centroid().y), "y", "The centroid."},
    {"left", 0, VALUE(segment.box.left)},
    {"top", 0, VALUE(segment.box.top)},
    {"width", 0, VALUE(segment.box.width), "Width", "Of the bounding box."},
    {"height", 0, VALUE(segment.box.height), "Height", "Of the bounding box."},
    {"red", 4, VALUE(segment.mean_colour().x)},
    {"green", 4, VALUE(segment.mean_colour().y)},
    {"blue", 4, VALUE(segment.mean_colour().z)},
    {"major", 4, VALUE(ellipse().major), "Major", "The long axis of the ellipse with the same second moments."},
    {"minor", 4, VALUE(ellipse().minor), "Minor", "Its short axis."},
    {"angle", 6, VALUE(ellipse().angle), "Angle (°)",
     "Of the long axis, in degrees from the vertical. CSV files give radians.", 180 / std::numbers::pi},
  });
  return kColumns;
}
// clang-format on

}  // namespace voxscope
