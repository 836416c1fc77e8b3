#include "core/results/columns.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace voxscope {
namespace {

std::string_view class_of(const SegmentRow& row) {
  return row.segment.class_index < 0 ? std::string_view() : row.facts.class_names.at(row.segment.class_index);
}

std::string_view zone_of(const SegmentRow& row) {
  const Vec2<double> at = row.segment.centroid();
  for (const NamedPlace& zone : row.facts.zones)
    if (zone.place.contains(at.x, at.y)) return zone.name;
  return {};
}

std::string_view unit_of(const SegmentRow& row) {
  return row.facts.scale ? std::string_view(row.facts.scale->unit) : "";
}
std::string_view file_of(const SegmentRow& row) {
  return row.facts.file ? std::string_view(*row.facts.file) : "";
}

double mask_value_of(const SegmentRow& row) {
  return row.analysis.mask_values ? static_cast<double>(row.analysis.mask_values->at(row.index).value)
                                  : double{NAN};
}

double real_area(const SegmentRow& row) { return row.segment.area * row.pixel().x * row.pixel().y; }
double real_perimeter(const SegmentRow& row) {
  return row.pixel().x == row.pixel().y ? row.perimeter() * row.pixel().x : NAN;
}

bool applies(ColumnGroup group, const Analysis& analysis, const TableFacts& facts) {
  const bool has_scale = facts.scale || facts.others_have_scale;
  switch (group) {
    case ColumnGroup::Always: return true;
    case ColumnGroup::Depth: return analysis.has_depth;
    case ColumnGroup::Scale: return has_scale;
    case ColumnGroup::Shape: return analysis.details.shape;
    case ColumnGroup::ScaledShape: return analysis.details.shape && has_scale;
    case ColumnGroup::Intensity: return analysis.details.intensity;
    case ColumnGroup::Speed: return facts.has_speed;
    case ColumnGroup::ScaledSpeed: return facts.has_speed && has_scale;
    case ColumnGroup::Masks: return analysis.mask_values.has_value();
    case ColumnGroup::Zone: return !facts.zones.empty();
    default: return facts.file.has_value();
  }
}

}  // namespace

Vec3<double> SegmentRow::position_m() const {
  return (analysis.has_depth ? analysis.depths[index] : DepthSums{}).mean(analysis.camera.pinhole);
}

Vec2<double> SegmentRow::pixel() const { return facts.scale ? facts.scale->size : Vec2<double>{NAN, NAN}; }

double SegmentRow::perimeter() const {
  return analysis.details.shape ? analysis.outlines[index].perimeter() : NAN;
}

Vec2<double> SegmentRow::intensity_range() const {
  if (!analysis.details.intensity) return {NAN, NAN};
  return {1.0 * ~analysis.intensities[index].not_least, 1.0 * analysis.intensities[index].greatest};
}

double SegmentRow::intensity(u64 IntensitySums::* sum) const {
  return analysis.details.intensity ? static_cast<double>(analysis.intensities[index].*sum) : NAN;
}

double SegmentRow::speed(Vec2<double> unit) const {
  const Vec2f velocity = tracks.velocities.at(index);
  return std::hypot(velocity.x * unit.x, velocity.y * unit.y);
}

TableFacts facts_of(const Settings& settings, const Provenance* provenance) {
  TableFacts facts{.zones = settings.measure.zones, .has_speed = settings.measure.speed};
  for (const ColourClass& colour_class : settings.segments.classes)
    facts.class_names.push_back(colour_class.name);
  if (const std::optional<PixelSize>& size = settings.measure.pixel_size) {
    facts.scale = {{size->sides.x, size->sides.y}, size->unit};
  } else if (provenance != nullptr && !settings.oct.enabled) {
    facts.scale = provenance->scale;
  }
  return facts;
}

// clang-format off
#define VALUE(expression) [](const SegmentRow& row) { return static_cast<double>(row.expression); }

#define OF(expression) [](const SegmentRow& row) { return expression; }

Columns columns_for(const Analysis& analysis, const TableFacts& facts) {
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
    {.group = Scale, .name = "unit", .text = unit_of},
    {Scale, "real_x", kSignificant, VALUE(segment.centroid().x * row.pixel().x)},
    {Scale, "real_y", kSignificant, VALUE(segment.centroid().y * row.pixel().y)},
    {Scale, "real_area", kSignificant, real_area, "Real area", "In the square of the pixel size's unit."},
    {Scale, "real_diameter", kSignificant, OF(2 * std::sqrt(real_area(row) / std::numbers::pi)), "Diameter", "Of the circle with the same area, in the pixel size's unit."},
    {Shape, "perimeter", 4, VALUE(perimeter()), "Perimeter", "In pixels."},
    {Shape, "circularity", 4, OF(4 * std::numbers::pi * row.segment.area / (row.perimeter() * row.perimeter())), "Circularity", "About 1 for a disc.", 1, 2},
    {ScaledShape, "real_perimeter", kSignificant, real_perimeter},
    {Intensity, "min_intensity", 0, VALUE(intensity_range().x), "Least", "The least grey value or luma."},
    {Intensity, "max_intensity", 0, VALUE(intensity_range().y), "Greatest", "The greatest grey value or luma."},
    {Intensity, "total_intensity", 0, VALUE(intensity(&IntensitySums::total)), "Total", "The sum of the grey values or luma."},
    {Intensity, "weighted_x", 4, VALUE(intensity(&IntensitySums::by_column) / row.intensity(&IntensitySums::total))},
    {Intensity, "weighted_y", 4, VALUE(intensity(&IntensitySums::by_row) / row.intensity(&IntensitySums::total))},
    {Speed, "speed", 4, VALUE(speed({1, 1})), "Speed", "In pixels a second."},
    {ScaledSpeed, "real_speed", kSignificant, VALUE(speed(row.pixel())), "Real speed", "In the pixel size's unit, a second."},
    {.group = Zone, .name = "zone", .text = zone_of},
    {.group = File, .name = "file", .text = file_of},
    {Masks, "mask_value", 0, mask_value_of, "Mask value", "What its pixels hold in the masks.", 1, 0},
  });
  Columns columns;
  for (const SegmentColumn& column : kColumns)
    if (applies(column.group, analysis, facts)) columns.push_back(&column);
  return columns;
}
// clang-format on

}  // namespace voxscope
