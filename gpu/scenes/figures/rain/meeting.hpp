#pragma once

#include "gpu/scenes/figures/rain/ticks.hpp"
#include "gpu/scenes/figures/shape.hpp"

namespace voxscope::rain {

/// Starts a frame: carries the drops over, marks where figures now stand, and turns leavers into drops.
struct MeetFigures {
  FiguresShape figures;  ///< With those who leave, and with the frame before's rain.
  u32 leaving;           ///< A bit for each body that is gone,
  u32 crumbling;         ///< and for each that has only just gone.
  Field field;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const Vec3i cell{x, y, z}, middle = figures.rain.corner_of(cell) + thrice(figures.rain.side() / 2);
    Drop drop = figures.rain.cells.data != nullptr ? figures.rain.cells(x, y, z) : Drop{};
    bool is_solid = (figures.figures_at(middle) & 1U) != 0;
    for (int index = 0; is_solid && index < figures.cast.count; ++index) {
      const bodies::Standing& body = figures.cast.bodies[index];
      const int span = (leaving >> index & 1U) != 0 ? body.span_at(middle) : -1;
      if (span < 0) continue;
      is_solid = false;
      if ((crumbling >> index & 1U) != 0) drop = crumb(cell, to_rgba(body.point_at(middle, span).colour));
    }
    field.drops(x, y, z) = drop;
    field.solid(x, y, z) = is_solid ? 1 : 0;
    field.bids(x, y, z) = 0;
  }

 private:
  VOXSCOPE_HD Drop crumb(Vec3i cell, Rgba colour) const {
    const u32 bits = dice(cell, field.tick);
    colour.alpha = static_cast<u8>(16 + (bits >> 27));
    return {colour, thrice<std::int16_t>(Drop::kCell / 2), scatter(bits, 220).as<std::int16_t>()};
  }
};

}  // namespace voxscope::rain
