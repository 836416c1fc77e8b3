#pragma once

#include "gpu/segment/foreground/lighting.hpp"

// Starts the scene's memory, from the first frame or from a recording that may be a little out of place.

namespace voxscope::foreground {

inline const NamedKernel kShift{"foreground.shift", "mask", {8, 8}};

/// How badly the recording's edges fit the frame's, for each shift of a square grid.
struct TryShift {
  DeviceView<const u8> frame, recording;
  Vec2i first;
  int step, side;
  DeviceView<int> misfits;

  VOXSCOPE_HD Vec2i slope(DeviceView<const u8> plane, int x, int y) const {
    // Capped, so that neither the exposure nor a few objects count for much.
    constexpr int kCap = 24;
    return {clamped(nearest(plane, x + side, y) - nearest(plane, x - side, y), -kCap, kCap),
            clamped(nearest(plane, x, y + side) - nearest(plane, x, y - side), -kCap, kCap)};
  }

  VOXSCOPE_HD void operator()(int column, int row) const {
    constexpr int kSamples = 1500, kGrain = 8;
    const Vec2i shift{first.x + column * step, first.y + row * step};
    int misfit = magnitude(shift.x) + magnitude(shift.y);  // Of equal fits, the nearest wins.
    for (u32 sample = 0; sample < kSamples; ++sample) {
      // Irrational steps, which no regular pattern can fall between.
      const auto x = static_cast<int>((sample * 49471U & 0xFFFFU) * frame.extent.x >> 16);
      const auto y = static_cast<int>((sample * 37345U & 0xFFFFU) * frame.extent.y >> 16);
      const Vec2i now = slope(frame, x, y), then = slope(recording, x + shift.x, y + shift.y);
      misfit += greater(magnitude(now.x - then.x) + magnitude(now.y - then.y) - kGrain, 0);
    }
    misfits(column, row) = misfit;
  }
};

inline const NamedKernel kStart{"foreground.start", "mask", kernels::kTile};

/// Makes up the frame before a start.
struct StartCell {
  DeviceView<const Triple> colours;
  DeviceView<const u8> covered;
  Rect known;  ///< The cells that `colours` tells of.
  DeviceView<Memory> memory;
  Lighting* lighting;

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr int kUsualNoise = 4;
    memory(x, y) = {colours(x, y), static_cast<u8>(known.contains(x, y) ? kFullTrust : 0), false,
                    covered(x, y) != 0};
    if (x == 0 && y == 0) *lighting = {{kGainOne, kGainOne, kGainOne}, kUsualNoise, 0, false};
  }
};

}  // namespace voxscope::foreground
