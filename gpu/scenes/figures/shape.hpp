#pragma once

#include "core/settings/viewpoint.hpp"
#include "gpu/scenes/figures/cells.hpp"
#include "gpu/voxels/octree.hpp"

namespace voxscope {

/// The stage: a floor, a wall at its back, and the figures on a plane before the wall. y is up.
struct FiguresShape {
  static constexpr int kFloor = 2;  ///< Cubes of thickness.
  static constexpr int kWall = 2;

  DeviceView<const Cell> cells;
  int most_reach;
  bool has_wall = true, has_floor = true;

  /// The first z in front of the figures' plane.
  VOXSCOPE_HD int middle() const { return kWall + most_reach; }
  VOXSCOPE_HD Size3 size() const { return {cells.extent.x, kFloor + cells.extent.y, middle() + most_reach}; }

  /// The layers from `low` up to `high`, as the bits of a leaf's column from `first` on.
  VOXSCOPE_HD static u32 layers(int low, int high, int first) {
    return (1U << clamped(high - first, 0, kLeafSide)) - (1U << clamped(low - first, 0, kLeafSide));
  }

  VOXSCOPE_HD static bool may_fill(Vec3i /*brick*/) { return true; }
  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    const Vec3i corner = leaf * kLeafSide;
    const u32 wall = has_wall ? layers(0, kWall, corner.z) : 0;
    u64 mask = 0;
    for (int bit = 0; bit < kLeafSide * kLeafSide; ++bit) {
      const Vec3i at = corner + child_position(bit);
      if (!size().contains(at)) continue;
      const int reach = at.y < kFloor ? (has_floor ? middle() : 0) : cells(at.x, at.y - kFloor).reach;
      const u64 column = wall | layers(middle() - reach, middle() + lesser(reach, most_reach), corner.z);
      // Multiplying spreads the four bits over the four layers.
      mask |= (column * 0x0000200040008001U & 0x0001000100010001U) << bit;
    }
    return mask;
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

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    const Part part = part_of(voxel);
    if (part == Part::Floor) {
      const int tile = greater(tree.size.x / 16, 1);
      return (voxel.x / tile + voxel.z / tile) % 2 == 0 ? Rgba{186, 180, 172, 255} : Rgba{172, 166, 160, 255};
    }
    const Cell& cell = shape.cells(voxel.x, voxel.y - FiguresShape::kFloor);
    return part == Part::Wall ? cell.wall.shown : cell.figure.shown;
  }
};

}  // namespace voxscope
