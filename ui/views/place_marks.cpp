#include "ui/views/views.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace voxscope::ui {

namespace {

using enum Place::Kind;

std::vector<Vec2f> outline_of(const Place& place) {
  constexpr int kSides = 96;
  const auto [x, y] = place.points[0];
  const auto [width, height] = place.points[1];
  if (place.kind == Rectangle)
    return {{x - 0.5F, y - 0.5F},
            {x + width - 0.5F, y - 0.5F},
            {x + width - 0.5F, y + height - 0.5F},
            {x - 0.5F, y + height - 0.5F}};
  if (place.kind != Circle) return {place.points.begin(), place.points.begin() + place.count};
  std::vector<Vec2f> outline;
  for (int side = 0; side < kSides; ++side) {
    const float angle = 2 * std::numbers::pi_v<float> * side / kSides;
    outline.push_back({x + width * std::cos(angle), y + width * std::sin(angle)});
  }
  return outline;
}

void draw_place(const Model& model, Box area, const Place& place, ImU32 colour, const std::string& label,
                bool with_handles) {
  if (place.empty()) return;
  std::vector<ImVec2> points;
  for (const Vec2f point : outline_of(place)) points.push_back(place_of_centre(model, area, point));
  draw_stroke(points, colour, points.size() > 2);
  if (place.kind == Line) {
    const ImVec2 along =
        (points[1] - points[0]) * (px(7) / std::hypot(points[1].x - points[0].x, points[1].y - points[0].y));
    const ImVec2 middle = (points[0] + points[1]) * 0.5F;
    ImGui::GetWindowDrawList()->AddTriangleFilled(middle + along, middle - along,
                                                  middle + ImVec2{along.y, -along.x} * 2, colour);
  }
  for (const Vec2f handle : with_handles ? handles_of(place) : std::vector<Vec2f>()) {
    ImGui::GetWindowDrawList()->AddCircleFilled(place_of_centre(model, area, handle), px(5), kBackdrop);
    ImGui::GetWindowDrawList()->AddCircleFilled(place_of_centre(model, area, handle), px(4), colour);
  }
  const ImVec2 top = std::ranges::min(points, {}, &ImVec2::y);
  if (!label.empty())
    draw_tag({top.x, std::max(top.y - px(8), area.min.y + px(22))}, {0.5F, 1}, label, colour);
}

/// The place that the gesture has finished, if it has.
Place drawn_by(Context& context, const Gesture& gesture, Box area) {
  const Model& model = context.model;
  State& state = context.state;
  const Place::Kind kind = state.tool == Tool::Line ? Line : state.place_shape;
  const Vec2f position = centre_at(model, gesture.position);
  draw_hint(area, kind == Polygon ? "Click each corner, and then the first again"
                                  : (kind == Circle ? "Drag outwards from the centre" : "Drag to draw it"));
  if (kind != Polygon) {
    const Place place = gesture.dragged && gesture.left
                            ? place_between(kind, centre_at(model, gesture.start), position)
                            : Place{};
    draw_place(model, area, place, kText, "", false);
    return gesture.released ? place : Place{};
  }
  Place& polygon = state.polygon;
  polygon.kind = Polygon;
  draw_place(model, area, polygon, kText, "", true);
  if (!gesture.clicked()) return {};
  const auto is_at = [&](Vec2f corner) {
    return std::hypot(corner.x - position.x, corner.y - position.y) < px(8) * model.picture.scale;
  };
  if (polygon.count == Place::kMostPoints ||
      (polygon.count >= 3 && (is_at(polygon.points[0]) || is_at(polygon.points.at(polygon.count - 1)))))
    return std::exchange(polygon, {});
  polygon.points.at(polygon.count++) = {std::round(position.x), std::round(position.y)};
  return {};
}

}  // namespace

bool edit_places(Context& context, const Gesture& gesture, Box area) {
  const Model& model = context.model;
  Settings& settings = context.settings;
  State& state = context.state;
  const bool with_handles = state.tool == Tool::Select && (gesture.hovered || gesture.held);
  draw_place(model, area, settings.segments.arena, kAccent, "", with_handles);
  for (const NamedPlace& zone : settings.measure.zones)
    draw_place(model, area, zone.place, kGood, zone.name, with_handles);
  for (std::size_t index = 0; index < lesser(settings.measure.lines.size(), model.crossings.size());
       ++index) {
    const NamedPlace& line = settings.measure.lines[index];
    draw_place(model, area, line.place, kWarning,
               fmt::format("{}: {} forward, {} back", line.name, model.crossings[index].forward,
                           model.crossings[index].back),
               with_handles);
  }

  if (state.tool == Tool::Arena || state.tool == Tool::Zone || state.tool == Tool::Line) {
    const Place place = drawn_by(context, gesture, area);
    if (place.empty()) return true;
    if (state.tool == Tool::Arena) settings.segments.arena = place;
    if (state.tool == Tool::Zone) add_named(settings.measure.zones, "zone", place);
    if (state.tool == Tool::Line) add_named(settings.measure.lines, "line", place);
    state.tool = Tool::Select;
    return true;
  }
  if (!gesture.held || !gesture.left || state.tool != Tool::Select) {
    state.grip.reset();
  } else if (ImGui::IsItemActivated()) {
    state.grip = grip_at(settings, centre_at(model, gesture.start), px(8) * model.picture.scale);
  }
  const std::vector<Place*> places = places_in(settings);
  if (!state.grip || !gesture.dragged || state.grip->place >= places.size() ||
      state.grip->handle >= handles_of(*places[state.grip->place]).size())
    return false;
  move_handle(*places[state.grip->place], state.grip->handle, centre_at(model, gesture.position));
  return true;
}

}  // namespace voxscope::ui
