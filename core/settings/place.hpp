#pragma once

#include "core/base/geometry.hpp"

#include <array>
#include <string>

namespace voxscope {

/// A part of the picture, or a line across it. Pixel centres are whole numbers.
struct Place {
  enum class Kind { Circle, Rectangle, Polygon, Line };
  static constexpr int kMostPoints = 64;

  Kind kind = Kind::Circle;
  int count = 0;  ///< Of its points. 0: there is no place.
  /// A circle has its centre and {radius, 0}, a rectangle its first pixel and its size.
  std::array<Vec2f, kMostPoints> points{};

  bool operator==(const Place&) const = default;
  VOXSCOPE_HD bool empty() const { return count == 0; }

  /// No product feeds a sum, so fused multiply-adds cannot make the backends differ.
  VOXSCOPE_HD bool contains(double x, double y) const {
    const double right = x - points[0].x;
    const double down = y - points[0].y;
    if (kind == Kind::Circle) return right * right <= (points[1].x - down) * (points[1].x + down);
    if (kind == Kind::Rectangle)
      return right >= -0.5 && down >= -0.5 && right < points[1].x - 0.5 && down < points[1].y - 0.5;
    bool is_inside = false;
    for (int i = 0; i < count; ++i) {
      const Vec2f from = points[i];
      const Vec2f to = points[i + 1 < count ? i + 1 : 0];
      if ((from.y > y) == (to.y > y)) continue;
      const Vec2f upper = from.y < to.y ? from : to;
      const Vec2f lower = from.y < to.y ? to : from;
      is_inside ^= (x - upper.x) * (lower.y - upper.y) < (y - upper.y) * (lower.x - upper.x);
    }
    return is_inside;
  }

  /// The box around its pixels.
  Rect box() const;
  /// Whether any of it lies in a frame.
  bool meets(Size2 frame) const;
};

/// A zone or a counting line.
struct NamedPlace {
  std::string name;
  Place place;
  bool operator==(const NamedPlace&) const = default;
};

constexpr std::size_t kMaxPlaces = 64;

/// Forward is from a line's right to its left, as it is walked from its first point: rightwards over a line
/// that runs down the picture.
struct Crossings {
  i64 forward = 0, back = 0;
  bool operator==(const Crossings&) const = default;
};

}  // namespace voxscope
