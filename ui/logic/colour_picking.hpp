#pragma once

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "core/base/view.hpp"
#include "core/settings/colour_class.hpp"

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
/// The box grown just enough to hold the samples too. Hue grows the shorter way round. A coloured box does
/// not grow to a highlight, and throws an Error if the samples are nothing else.
ColourBox widened(ColourBox box, std::span<const Rgba> samples);
/// The box with one face moved in past the samples: the face and the place that keep most of the frame's
/// objects and tear them least. Throws an Error if every choice would leave only specks.
ColourBox narrowed(ColourBox box, std::span<const Rgba> samples, const HostImage<Rgba>& frame);
/// The box in another space that holds the same colours, give or take its corners.
ColourBox converted(const ColourBox& box, ColourSpace space);

/// Converts boxes between spaces. A conversion loses the corners, so it remembers what each box was.
class SpaceMemory {
 public:
  /// The box that this one was in `space`, if it has not been edited since. Otherwise it is converted.
  ColourBox switched(const ColourBox& box, ColourSpace space);

 private:
  using Forms = std::array<std::optional<ColourBox>, 3>;
  std::deque<Forms> forms_;  ///< Latest first.
};

/// A colour that stands for the box.
Rgba swatch_of(const ColourBox& box);

/// Applies a pick and returns the index of the class that it made or changed. A new pick of a colour
/// that a class already holds replaces that class's box; so does one with no room for another class.
/// Only subtracting needs the frame.
int apply_pick(std::vector<ColourClass>& classes, int active, PickMode mode, std::span<const Rgba> samples,
               const HostImage<Rgba>& frame = {});

}  // namespace voxscope::ui
