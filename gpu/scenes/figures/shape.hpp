#pragma once

#include "core/settings/viewpoint.hpp"
#include "gpu/scenes/figures/bodies/standing.hpp"
#include "gpu/scenes/figures/cells.hpp"
#include "gpu/scenes/figures/rain/drops.hpp"
#include "gpu/voxels/octree.hpp"

namespace voxscope {

/// The stage: a floor, a wall at its back, inflated figures on a plane before the wall, and bodies. y is up.
struct FiguresShape {
  static constexpr int kFloor = 2;  ///< Cubes of thickness.
  static constexpr int kWall = 2;

  DeviceView<const Cell> cells;
  bodies::Cast cast;
  rain::Drops rain;
  int most_reach = 0;
  int depth = 0;
  bool has_wall = true, has_floor = true;

  /// The first z in front of the inflated figures' plane.
  VOXSCOPE_HD int middle() const { return kWall + most_reach; }
  VOXSCOPE_HD Size3 size() const { return {cells.extent.x, kFloor + cells.extent.y, depth}; }

  /// The box to frame. Above the floor's front edge there is only air, and its corners swing out as the view
  /// sways.
  Range<Vec3f> framed() const {
    const Vec3f sides = size().vec().as<float>();
    return {{-0.03F * sides.z, -0.04F * sides.x, 0},
            {sides.x + 0.03F * sides.z, sides.y - 0.2F * lesser(sides.y, sides.z), sides.z}};
  }

  /// The layers from `low` up to `high`, as the bits of a leaf's column from `first` on.
  VOXSCOPE_HD static u32 layers(int low, int high, int first) {
    return (1U << clamped(high - first, 0, kLeafSide)) - (1U << clamped(low - first, 0, kLeafSide));
  }

  VOXSCOPE_HD u32 figures_at(Vec3i at) const {
    const int reach = cells(at.x, at.y - kFloor).reach;
    u32 found = layers(middle() - reach, middle() + reach, at.z);
    for (int index = 0; index < cast.count; ++index) {
      const bodies::Standing& body = cast.bodies[index];
      const bodies::Column* column = body.column_at(at.x, at.y);
      if (column == nullptr) continue;
      for (const bodies::Span& span : column->spans)
        found |= layers(span.low, span.high, at.z - body.origin.z);
    }
    return found & layers(kWall, depth, at.z);
  }

  VOXSCOPE_HD static bool may_fill(Vec3i /*brick*/) { return true; }
  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    const Vec3i corner = leaf * kLeafSide;
    const u32 wall = has_wall ? layers(0, kWall, corner.z) : 0,
              floor = has_floor ? layers(0, depth, corner.z) : 0;
    u64 mask = rain.leaf(leaf);
    for (int bit = 0; bit < kLeafSide * kLeafSide; ++bit) {
      const Vec3i at = corner + child_position(bit);
      if (!size().contains(at)) continue;
      const u64 column = wall | (at.y < kFloor ? floor : figures_at(at));
      // Multiplying spreads the four bits over the four layers.
      mask |= (column * 0x0000200040008001U & 0x0001000100010001U) << bit;
    }
    return mask;
  }

  /// Outwards from the round surface that an inflated figure's cubes stand for.
  VOXSCOPE_HD Vec3f inflated_normal(Vec3i voxel) const {
    const auto square = [&](int dx, int dy) {
      const Vec3i at{voxel.x + dx, greater(voxel.y - kFloor + dy, 0), 0};
      const int reach = cells.extent.contains(at) ? cells(at.x, at.y).reach : 0;
      return static_cast<float>(reach * reach);
    };
    // The surface is where z squared equals the reach squared, which unlike the reach has no cliffs.
    return {(square(-3, 0) - square(3, 0)) / 6, (square(0, -3) - square(0, 3)) / 6,
            static_cast<float>(2 * (voxel.z - middle()) + 1)};
  }

  /// With an alpha of 0 unless the voxel is of the rain alone.
  VOXSCOPE_HD Rgba drop_at(Vec3i voxel) const {
    const Rgba colour = rain.colour_in(rain.cell_of(voxel));
    return colour.alpha == 0 || (figures_at(voxel) & 1U) != 0
               ? Rgba{}
               : Rgba{colour.red, colour.green, colour.blue, 255};
  }

  /// For a voxel of a figure.
  VOXSCOPE_HD FigurePoint figure_at(Vec3i voxel) const {
    for (int index = 0; index < cast.count; ++index) {
      const int span = cast.bodies[index].span_at(voxel);
      if (span >= 0) return cast.bodies[index].point_at(voxel, span);
    }
    return {to_unit(cells(voxel.x, voxel.y - kFloor).figure.shown), inflated_normal(voxel), voxel.y - kFloor};
  }
};

/// The built figures.
struct FigureVoxels {
  enum class Part { Wall, Figure, Floor };

  Octree tree;
  SceneFrame frame;
  FiguresShape shape;
  DeviceView<const Sighting> sightings;

  VOXSCOPE_HD static Part part_of(Vec3i voxel) {
    return voxel.y < FiguresShape::kFloor ? Part::Floor
                                          : (voxel.z < FiguresShape::kWall ? Part::Wall : Part::Figure);
  }

  /// For a voxel of the wall or the floor.
  VOXSCOPE_HD Rgba room_colour(Vec3i voxel) const {
    if (part_of(voxel) == Part::Wall) return shape.cells(voxel.x, voxel.y - FiguresShape::kFloor).wall.shown;
    const int tile = greater(tree.size.x / 16, 1);
    return (voxel.x / tile + voxel.z / tile) % 2 == 0 ? Rgba{186, 180, 172, 255} : Rgba{172, 166, 160, 255};
  }

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    if (const Rgba drop = shape.drop_at(voxel); drop.alpha != 0) return drop;
    return part_of(voxel) == Part::Figure ? to_rgba(shape.figure_at(voxel).colour) : room_colour(voxel);
  }
};

}  // namespace voxscope
