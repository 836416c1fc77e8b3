#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "core/base/geometry.hpp"

// The units that files state, in the many ways that they spell them.

namespace voxscope {

/// "um" for "micron" or "µm", and so on. Another plain word stays as it is. Empty for "pixel" and the rest.
std::string length_unit(std::string_view text);
/// How many of the unit `to` make one `from`. Nothing if they differ and one is unknown.
std::optional<double> length_ratio(std::string_view from, std::string_view to);
struct Length {
  double value = 0;
  std::string unit;

  bool operator==(const Length&) const = default;
};

/// The sides of a pixel.
struct PixelScale {
  Vec2<double> size;
  std::string unit;
  bool operator==(const PixelScale&) const = default;
};

/// The sides of a pixel as a user gives them, and the step between slices or frames.
struct PixelSize {
  Vec3<double> sides;  ///< z is 0 unless it was given.
  std::string unit;
  bool operator==(const PixelSize&) const = default;
};

/// The length above 0 that the likes of "0.65um" or "3 ft" spell.
std::optional<Length> length_in(std::string_view text);

/// The seconds in a unit of time, if it is one.
std::optional<double> seconds_in(std::string_view unit);

}  // namespace voxscope
