#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/voxels/cube_grid.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kFiguresCells{"figures.cells", "scene", {16, 4}};
inline const NamedKernel kFiguresSettle{"figures.settle", "scene", {16, 4}};
}  // namespace kernels

/// What one frame shows of a cube's pixels.
struct Sighting {
  u32 label;  ///< Of the segment that fills it. 0: none does.
  u16 x, y;   ///< One of its pixels, in that segment if there is one.
  /// The mean colours within the segment and outside all. Alpha 0: there is no such pixel.
  Rgba figure, ground;
};

/// A colour that follows real change at once, and noise not at all.
struct SteadyColour {
  static constexpr int kOne = 16;
  static constexpr int kDeadBand = 4;
  u16 red, green, blue;  ///< A running mean.
  Rgba shown;

  VOXSCOPE_HD static SteadyColour of(Vec3i colour) {
    const Vec3<u16> mean = (colour * kOne).as<u16>();
    const Vec3<u8> bytes = colour.as<u8>();
    return {mean.x, mean.y, mean.z, {bytes.x, bytes.y, bytes.z, 255}};
  }

  /// The share of `colour` that enters the mean rises with its distance, up to `most` sixteenths.
  VOXSCOPE_HD SteadyColour towards(Vec3i colour, int most = kOne) const {
    const auto farthest = [](Vec3i gap) {
      return greater(greater(distance(gap.x, 0), distance(gap.y, 0)), distance(gap.z, 0));
    };
    Vec3i mean{red, green, blue};
    const Vec3i gap = colour * kOne - mean;
    mean = mean + gap * clamped(farthest(gap) / kOne - 6, 2, most) / Vec3i{kOne, kOne, kOne};
    const Vec3i rounded = (mean + Vec3i{kOne / 2, kOne / 2, kOne / 2}) / Vec3i{kOne, kOne, kOne};
    const bool holds = farthest(rounded - Vec3i{shown.red, shown.green, shown.blue}) <= kDeadBand;
    const Vec3<u16> kept = mean.as<u16>();
    return {kept.x, kept.y, kept.z, holds ? shown : of(rounded).shown};
  }
};

/// A cube of the frame as it is shown. It is all that a frame hands to the next.
struct Cell {
  SteadyColour figure, wall;
  u16 reach;  ///< The figure's cubes on each side of its middle plane. 0: there is no figure here.
};

VOXSCOPE_HD Vec3i channels_of(Rgba colour) { return {colour.red, colour.green, colour.blue}; }

struct SightCube {
  CubeGrid grid;
  Planes<const u8> planes;
  DeviceView<const u32> labels;
  bool joins_all;                 ///< Segments that touch make one figure.
  DeviceView<const Cell> before;  ///< Without data at a start.
  DeviceView<Sighting> sightings;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Rect cube = grid.pixels(x, y);
    const int step = divide_up(greater(cube.width, cube.height), 8);
    const auto for_pixels = [&](const auto& visit) {
      for (int row = cube.top + lesser(step, cube.height) / 2; row < cube.bottom(); row += step) {
        for (int column = cube.left + lesser(step, cube.width) / 2; column < cube.right(); column += step)
          visit(column, row, joins_all ? lesser(labels(column, row), 1U) : labels(column, row));
      }
    };
    // Boyer and Moore's vote, among the segments.
    Sighting seen{0, static_cast<u16>(cube.left), static_cast<u16>(cube.top), {}, {}};
    int lead = 0;
    for_pixels([&](int column, int row, u32 label) {
      if (label == 0) return;
      if (lead == 0) seen = {label, static_cast<u16>(column), static_cast<u16>(row), {}, {}};
      lead += label == seen.label ? 1 : -1;
    });

    Vec3i figure, ground;
    int own = 0, empty = 0, all = 0;
    for_pixels([&](int column, int row, u32 label) {
      ++all;
      if (label == 0) ground = ground + planes(column, row), ++empty;
      if (label != 0 && label == seen.label) figure = figure + planes(column, row), ++own;
    });
    const auto mean = [](Vec3i sum, int count) {
      const int divisor = greater(count, 1);
      const Vec3<u8> bytes =
          ((sum + Vec3i{1, 1, 1} * (count / 2)) / Vec3i{divisor, divisor, divisor}).as<u8>();
      return Rgba{bytes.x, bytes.y, bytes.z, static_cast<u8>(count > 0 ? 255 : 0)};
    };
    seen.figure = mean(figure, own), seen.ground = mean(ground, empty);
    // An outline that wavers by a pixel must not make its cubes come and go.
    const int quarters = before.data == nullptr ? 2 : (before(x, y).reach > 0 ? 1 : 3);
    if (4 * (all - empty) < quarters * all) seen.label = 0;
    sightings(x, y) = seen;
  }
};

/// Steadies each cube's depth and colours, and fills in the wall behind the figures.
struct SettleCell {
  static constexpr int kSquareOne = 256;
  DeviceView<const Sighting> sightings;
  DeviceView<const int> squares;  ///< Of the inflated depths, in 1 / kSquareOne.
  float thickness;
  int most_reach;
  DeviceView<const Cell> before;
  DeviceView<Cell> cells;

  VOXSCOPE_HD u32 label_at(int x, int y) const {
    return sightings.extent.contains({x, y, 0}) ? sightings(x, y).label : 0;
  }

  /// Cubes next to a figure hold some of its colour.
  VOXSCOPE_HD bool shows_wall(int x, int y) const {
    return (label_at(x, y) | label_at(x - 1, y) | label_at(x + 1, y) | label_at(x, y - 1) |
            label_at(x, y + 1)) == 0;
  }

  /// From the nearest wall in eight directions. Rooms run sideways, so left and right count most.
  VOXSCOPE_HD Vec3i hidden_wall(int x, int y) const {
    Vec3i sum;
    int weights = 0;
    for (int direction = 0; direction < 9; ++direction) {
      const int dx = direction % 3 - 1;
      const int dy = direction / 3 - 1;
      for (int steps = 1; direction != 4 && sightings.extent.contains({x + steps * dx, y + steps * dy, 0});
           steps += 1 + steps / 8) {
        if (label_at(x + steps * dx, y + steps * dy) != 0 || !shows_wall(x + steps * dx, y + steps * dy))
          continue;
        const int weight = 1 + (dy == 0 ? 1 << 18 : 1 << 15) / (steps * steps);
        sum = sum + channels_of(sightings(x + steps * dx, y + steps * dy).ground) * weight, weights += weight;
        break;
      }
    }
    if (weights > 0) return sum / Vec3i{weights, weights, weights};
    // No wall is in sight, as when segments cover the frame.
    const Sighting& own = sightings(x, y);
    return own.ground.alpha != 0 ? channels_of(own.ground) : channels_of(own.figure) / Vec3i{2, 2, 2};
  }

  /// A rim's colour covers the figure's whole flank, so it comes from further in, clear of the room's.
  VOXSCOPE_HD Vec3i figure_colour(int x, int y) const {
    const u32 label = sightings(x, y).label;
    const auto inside = [&](int dx, int dy) {
      return label_at(x + dx, y + dy) == label || y + dy < 0 ? 1 : 0;
    };
    const int dx = inside(1, 0) - inside(-1, 0);
    const int dy = inside(0, 1) - inside(0, -1);
    const bool steps_in = label_at(x + dx, y + dy) == label;
    return channels_of((steps_in ? sightings(x + dx, y + dy) : sightings(x, y)).figure);
  }

  VOXSCOPE_HD int reach_at(int x, int y, int earlier) const {
    // No product feeds a sum, so fused multiply-adds cannot make the backends differ.
    const auto eighths = static_cast<int>(
        sqrtf(static_cast<float>(greater(squares(x, y), 0)) * (64.0F / kSquareOne)) * thickness);
    // What is too wide for the stage is flattened gradually.
    const int knee = 6 * most_reach;
    const int over = greater(eighths - knee, 0);
    const int depth = lesser(eighths, knee) + 2 * most_reach * over / (2 * most_reach + over);
    const bool holds = earlier > 0 && distance(depth, 8 * earlier) <= 9;
    return clamped(holds ? earlier : (depth + 4) / 8, 1, most_reach);
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    const bool starts = before.data == nullptr;
    const Cell earlier = starts ? Cell{} : before(x, y);
    const bool seen = shows_wall(x, y);
    const Vec3i wall = seen ? channels_of(sightings(x, y).ground) : hidden_wall(x, y);
    // What was seen of the wall fades only slowly into the guess.
    Cell cell{
        {}, starts ? SteadyColour::of(wall) : earlier.wall.towards(wall, seen ? SteadyColour::kOne : 2), 0};
    if (sightings(x, y).label != 0) {
      cell.figure = earlier.reach > 0 ? earlier.figure.towards(figure_colour(x, y))
                                      : SteadyColour::of(figure_colour(x, y));
      cell.reach = reach_at(x, y, earlier.reach);
    }
    cells(x, y) = cell;
  }
};

}  // namespace voxscope
