#pragma once

#include "core/results/people.hpp"
#include "gpu/scenes/figures/sightings.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kFiguresCells{"figures.cells", "scene", {16, 4}};
inline const NamedKernel kFiguresSettle{"figures.settle", "scene", {16, 4}};
}  // namespace kernels

/// A cube of the frame as it is shown. With the bodies, it is all that a frame hands to the next.
struct Cell {
  SteadyColour figure, wall;
  Rgba room;       ///< The wall as it last stood still in plain sight. Alpha 0: it never has.
  u16 calm_ms;     ///< How long it has stood so.
  u16 reach;       ///< An inflated figure's cubes on each side of its middle plane. 0: there is none here.
  bool is_filled;  ///< By that, or by a person.
};

/// Which pixels are those of people who get a body.
struct PersonKeys {
  DeviceView<const u8> keys;  ///< Without data if nobody does.
  u8 wanted = 0;
  std::array<Vec2i, kMostPeople> anchors{};  ///< A pixel of each, by the bit of their key.
};

struct SightCube {
  CubeGrid grid;
  Planes<const u8> planes;
  DeviceView<const u32> labels;
  bool joins_all;                 ///< Segments that touch make one figure.
  DeviceView<const Cell> before;  ///< Without data at a start.
  PersonKeys people;
  DeviceView<const float> metres;  ///< Without data unless they are wanted.
  DeviceView<Sighting> sightings;
  DeviceView<u32> regions;  ///< The labels of what is to be inflated.

  /// What is one segment with a person, such as something that they hold, is part of their body.
  VOXSCOPE_HD u8 key_at(int x, int y) const {
    if (people.keys.data == nullptr) return 0;
    if (people.keys(x, y) != 0) return people.keys(x, y) & people.wanted;
    for (int slot = 0; slot < kMostPeople; ++slot) {
      const Vec2i anchor = people.anchors[slot];
      const auto key = static_cast<u8>(people.wanted & 1U << slot);
      if (key != 0 && people.keys(anchor.x, anchor.y) == key && labels(anchor.x, anchor.y) == labels(x, y))
        return key;
    }
    return 0;
  }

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
    const int quarters = before.data == nullptr ? 2 : (before(x, y).is_filled ? 1 : 3);
    if (4 * (all - empty) < quarters * all) seen.label = 0;
    if (seen.label != 0) seen.key = key_at(seen.x, seen.y);
    if (metres.data != nullptr) seen.distance = metres(seen.x, seen.y);
    sightings(x, y) = seen;
    regions(x, y) = seen.key == 0 ? seen.label : 0;
  }
};

/// Steadies each cube's depth and colours, and fills in the wall behind the figures.
struct SettleCell {
  DeviceView<const Sighting> sightings;
  DeviceView<const int> squares;  ///< Of the inflated depths, in 1 / kSquareOne.
  float thickness;
  int most_reach;
  int elapsed_ms;
  DeviceView<const Cell> before;
  DeviceView<Cell> cells;

  VOXSCOPE_HD u32 label_at(int x, int y) const {
    return sightings.extent.contains({x, y, 0}) ? sightings(x, y).label : 0;
  }

  /// Cubes next to a figure hold some of its colour, and a person's outline is less sure than another's.
  VOXSCOPE_HD bool shows_wall(int x, int y) const {
    const auto is_person = [&](int dx, int dy) {
      return sightings.extent.contains({x + dx, y + dy, 0}) && sightings(x + dx, y + dy).key != 0;
    };
    return label_at(x, y) == 0 && !sightings(x, y).is_veiled &&
           (label_at(x - 1, y) | label_at(x + 1, y) | label_at(x, y - 1) | label_at(x, y + 1)) == 0 &&
           !(is_person(-2, 0) || is_person(2, 0) || is_person(0, -2) || is_person(0, 2));
  }

  /// Rooms run sideways, so left and right count most. No wall may be in sight, as when segments cover the
  /// frame.
  VOXSCOPE_HD Vec3i hidden_wall(int x, int y) const {
    const Sighting& own = sightings(x, y);
    return blend_nearest(
        x, y, sightings.extent, 8, [&](int column, int row) { return shows_wall(column, row); },
        [&](int column, int row) { return channels_of(sightings(column, row).ground); },
        own.ground.alpha != 0 ? channels_of(own.ground) : channels_of(own.figure) / thrice(2));
  }

  /// Someone who passes unnoticed does not stand still for long enough to be taken for the room.
  VOXSCOPE_HD void settle_wall(int x, int y, bool starts, Cell& cell) const {
    constexpr int kCalmMs = 400, kChange = 16;
    if (!shows_wall(x, y)) {
      const Vec3i guess = cell.room.alpha != 0 ? channels_of(cell.room) : hidden_wall(x, y);
      cell.wall = starts ? SteadyColour::of(guess) : cell.wall.towards(guess, 4);
      cell.calm_ms = 0;
      return;
    }
    const Vec3i seen = channels_of(sightings(x, y).ground), change = seen - channels_of(cell.wall.shown);
    cell.wall = starts ? SteadyColour::of(seen) : cell.wall.towards(seen);
    cell.calm_ms = starts || dot(change, change) > 3 * kChange * kChange
                       ? 0
                       : lesser(cell.calm_ms + elapsed_ms, kCalmMs);
    if (cell.calm_ms == kCalmMs) cell.room = cell.wall.shown;
  }

  /// A rim's colour covers the figure's whole flank, so it comes from further in.
  VOXSCOPE_HD Vec3i figure_colour(int x, int y) const {
    const u32 label = sightings(x, y).label;
    const Vec2i from =
        inwards(x, y, 1, [&](int column, int row) { return row < 0 || label_at(column, row) == label; });
    return channels_of(
        (label_at(from.x, from.y) == label ? sightings(from.x, from.y) : sightings(x, y)).figure);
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
    Cell cell{{}, earlier.wall, earlier.room, earlier.calm_ms, 0, sightings(x, y).label != 0};
    settle_wall(x, y, starts, cell);
    if (cell.is_filled && sightings(x, y).key == 0) {
      cell.figure = earlier.reach > 0 ? earlier.figure.towards(figure_colour(x, y))
                                      : SteadyColour::of(figure_colour(x, y));
      cell.reach = reach_at(x, y, earlier.reach);
    }
    cells(x, y) = cell;
  }
};

}  // namespace voxscope
