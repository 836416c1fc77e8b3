#pragma once

#include <span>
#include <vector>

#include "core/colour_class.hpp"

// Turns the pixels that the user clicked or dragged over into colour classes.

namespace voxscope::ui {

enum class PickMode { New, Add, Subtract };

/// The largest coordinate on an axis of a space.
constexpr int channel_maximum(ColourSpace space, int axis) {
  return space == ColourSpace::Hsv && axis == 0 ? kHues - 1 : 255;
}
/// "Hue", "Saturation", ...
const char* channel_name(ColourSpace space, int axis);

/// A box round the samples, less strays, with room for the light and shade of the same surface.
ColourBox box_around(ColourSpace space, std::span<const Rgba> samples);
/// The box grown just enough to hold the samples too. Hue grows the shorter way round.
ColourBox widened(ColourBox box, std::span<const Rgba> samples);
/// The box with one face moved in past the samples: the face that loses least.
ColourBox narrowed(ColourBox box, std::span<const Rgba> samples);
/// The box in another space that holds the same colours, give or take its corners.
ColourBox converted(const ColourBox& box, ColourSpace space);
/// A colour that stands for the box.
Rgba swatch_of(const ColourBox& box);

/// Applies a pick and returns the index of the class that it made or changed. A new pick of a colour
/// that a class already holds replaces that class's box; so does one with no room for another class.
int apply_pick(std::vector<ColourClass>& classes, int active, PickMode mode, std::span<const Rgba> samples);

}  // namespace voxscope::ui
