#pragma once

#include "core/settings/colour_class.hpp"
#include "gpu/voxels/octree.hpp"

namespace voxscope {

/// A colour space cut into a cube of bins. Hue spans the whole side, as the other channels do.
struct ColourCube {
  ColourSpace space;
  int side;

  VOXSCOPE_HD int first_span() const { return space == ColourSpace::Hsv ? kHues : 256; }
  VOXSCOPE_HD Vec3i bin_of(Vec3i colour) const {
    return {space == ColourSpace::Hsv ? lesser(colour.x, kHues - 1) * side / kHues : colour.x * side >> 8,
            colour.y * side >> 8, colour.z * side >> 8};
  }
  /// The middle one of the colours in a bin.
  VOXSCOPE_HD Vec3i colour_in(Vec3i bin) const {
    const auto middle = [this](int index, int span) {
      return (divide_up(index * span, side) + divide_up((index + 1) * span, side) - 1) / 2;
    };
    return {middle(bin.x, first_span()), middle(bin.y, 256), middle(bin.z, 256)};
  }
  VOXSCOPE_HD Size3 leaves() const { return {side / kLeafSide, side / kLeafSide, side / kLeafSide}; }
  VOXSCOPE_HD u32 leaf_of(Vec3i bin) const { return index_in(leaves(), shifted(bin, 2)); }
};

}  // namespace voxscope
