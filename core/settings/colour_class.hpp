#pragma once

#include <string>

#include "core/base/geometry.hpp"

namespace voxscope {

constexpr int kMaxClasses = 8;

/// In OpenCV's 8-bit scales: hue is 0 to 179, and Lab's a and b are offset by 128.
enum class ColourSpace { Rgb, Hsv, Lab };
constexpr int kHues = 180;

/// A box in a colour space. A hue range whose low end is above its high end wraps through red.
struct ColourBox {
  ColourSpace space = ColourSpace::Hsv;
  Vec3i low, high;
  bool operator==(const ColourBox&) const = default;

  VOXSCOPE_HD bool contains(Vec3i colour) const {
    const bool wraps = space == ColourSpace::Hsv && low.x > high.x;
    const bool first =
        wraps ? colour.x >= low.x || colour.x <= high.x : colour.x >= low.x && colour.x <= high.x;
    return first && colour.y >= low.y && colour.y <= high.y && colour.z >= low.z && colour.z <= high.z;
  }
};

struct ColourClass {
  std::string name;
  ColourBox box;
  bool operator==(const ColourClass&) const = default;
};

/// An sRGB colour's coordinates in `space`, as the pipeline computes them.
Vec3i to_space(ColourSpace space, Rgba colour);
/// The sRGB colour nearest to those coordinates.
Rgba from_space(ColourSpace space, Vec3i coordinates);

}  // namespace voxscope
