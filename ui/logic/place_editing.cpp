#include "ui/logic/place_editing.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace voxscope::ui {

using enum Place::Kind;

std::vector<Place*> places_in(Settings& settings) {
  std::vector<Place*> places;
  if (!settings.segments.arena.empty()) places.push_back(&settings.segments.arena);
  for (auto* list : {&settings.measure.zones, &settings.measure.lines})
    for (NamedPlace& named : *list) places.push_back(&named.place);
  return places;
}

std::vector<Vec2f> handles_of(const Place& place) {
  const Vec2f first = place.points[0];
  if (place.kind == Circle) return {{first.x + place.points[1].x, first.y}, first};
  std::vector<Vec2f> handles(place.points.begin(), place.points.begin() + place.count);
  if (place.kind == Rectangle) handles[1] = {first.x + handles[1].x - 1, first.y + handles[1].y - 1};
  Vec2f sum;
  for (const Vec2f handle : handles) sum = {sum.x + handle.x, sum.y + handle.y};
  handles.push_back({sum.x / place.count, sum.y / place.count});
  return handles;
}

void move_handle(Place& place, std::size_t handle, Vec2f to) {
  std::vector<Vec2f> handles = handles_of(place);
  if (handle + 1 == handles.size()) {
    const Vec2f shift{std::round(to.x - handles.back().x), std::round(to.y - handles.back().y)};
    for (Vec2f& point :
         std::span(place.points).first(place.kind == Circle || place.kind == Rectangle ? 1 : place.count))
      point = {point.x + shift.x, point.y + shift.y};
  } else if (place.kind == Polygon) {
    place.points.at(handle) = {std::round(to.x), std::round(to.y)};
  } else {
    handles.at(handle) = to;
    if (place.kind == Rectangle && (handles[0].x > handles[1].x || handles[0].y > handles[1].y)) return;
    if (place.kind == Circle) std::swap(handles[0], handles[1]);
    if (const Place changed = place_between(place.kind, handles[0], handles[1]); !changed.empty())
      place = changed;
  }
}

std::optional<PlaceGrip> grip_at(Settings& settings, Vec2f position, float reach) {
  std::optional<PlaceGrip> nearest;
  const std::vector<Place*> places = places_in(settings);
  for (std::size_t place = 0; place < places.size(); ++place) {
    const std::vector<Vec2f> handles = handles_of(*places[place]);
    for (std::size_t handle = 0; handle < handles.size(); ++handle) {
      const float distance = std::hypot(handles[handle].x - position.x, handles[handle].y - position.y);
      if (distance <= reach) reach = distance, nearest = {place, handle};
    }
  }
  return nearest;
}

Place place_between(Place::Kind kind, Vec2f from, Vec2f to) {
  from = {std::round(from.x), std::round(from.y)};
  to = {std::round(to.x), std::round(to.y)};
  const Vec2f sides{std::abs(to.x - from.x), std::abs(to.y - from.y)};
  if (from == to) return {};
  if (kind == Circle) return {kind, 2, {from, {std::round(std::hypot(sides.x, sides.y)), 0}}};
  if (kind == Line) return {kind, 2, {from, to}};
  return {kind, 2, {Vec2f{lesser(from.x, to.x), lesser(from.y, to.y)}, {sides.x + 1, sides.y + 1}}};
}

void add_named(std::vector<NamedPlace>& places, const std::string& stem, const Place& place) {
  int number = 1;
  while (std::ranges::count(places, stem + std::to_string(number), &NamedPlace::name) > 0) ++number;
  if (places.size() < kMaxPlaces) places.push_back({stem + std::to_string(number), place});
}

}  // namespace voxscope::ui
