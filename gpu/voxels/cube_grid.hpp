#pragma once

#include "core/base/geometry.hpp"

namespace voxscope {

/// Cuts a frame into square cubes, as scenes lay them out: row 0 is at the frame's bottom.
struct CubeGrid {
  Size2 frame;
  Size2 size;                       ///< In cubes.
  int pixels_across, cubes_across;  ///< The ratio of a cube's side to a pixel's.

  /// `cubes` across at the most, and `reduction` times fewer while memory is short.
  static CubeGrid of(Size2 frame, int cubes, int reduction) {
    cubes = lesser(cubes, frame.width);
    const int pixels = frame.width * reduction;
    return {frame,
            {divide_up(frame.width * cubes, pixels), divide_up(frame.height * cubes, pixels)},
            pixels,
            cubes};
  }

  VOXSCOPE_HD int edge(int cube) const {
    return pixels_across == cubes_across
               ? cube
               : static_cast<int>(static_cast<u64>(cube) * pixels_across / cubes_across);
  }
  /// A cube's bottom left pixel.
  VOXSCOPE_HD Vec2i corner(int x, int y) const { return {edge(x), frame.height - 1 - edge(y)}; }
  /// All its pixels: at least one.
  VOXSCOPE_HD Rect pixels(int x, int y) const {
    const int top = frame.height - lesser(edge(y + 1), frame.height);
    return {edge(x), top, lesser(edge(x + 1), frame.width) - edge(x), frame.height - edge(y) - top};
  }
};

}  // namespace voxscope
