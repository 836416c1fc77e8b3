#pragma once

#include "core/settings/settings.hpp"

#include <optional>

namespace voxscope::ui {

// Positions are in the frame, with pixel centres at whole numbers.

/// The arena, if there is one, then the zones and the lines.
std::vector<Place*> places_in(Settings& settings);

/// The points by which a place is reshaped, and last the one by which it is moved.
std::vector<Vec2f> handles_of(const Place& place);
/// Puts a handle at `to`. A change that would leave the place without a size is ignored.
void move_handle(Place& place, std::size_t handle, Vec2f to);

/// A handle of one of `places_in`.
struct PlaceGrip {
  std::size_t place, handle;
};
std::optional<PlaceGrip> grip_at(Settings& settings, Vec2f position, float reach);

/// The circle, rectangle or line that a drag draws. A circle is drawn from its centre. Empty if it has no
/// size.
Place place_between(Place::Kind kind, Vec2f from, Vec2f to);
/// Adds it under the first of "`stem`1", "`stem`2", ... that is free, unless the list is full.
void add_named(std::vector<NamedPlace>& places, const std::string& stem, const Place& place);

}  // namespace voxscope::ui
