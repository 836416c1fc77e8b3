#pragma once

#include "core/base/view.hpp"
#include "gpu/voxels/octree.hpp"

namespace voxscope::rain {

/// What one cell of the rain's grid holds. Lengths count 1/1024 of a cell, and times count ticks.
struct alignas(16) Drop {
  static constexpr int kCell = 1024;

  Rgba colour{};  ///< Its alpha is the life that it has left. 0: the cell is empty.
  Vec3<std::int16_t> offset, velocity;

  VOXSCOPE_HD bool exists() const { return colour.alpha != 0; }
};

/// The rain as voxels: each cell is a cube of `side` of them.
struct Drops {
  DeviceView<const Drop> cells;  ///< Without data if it does not rain.
  Vec3i origin;                  ///< The first cell's first voxel.
  int side_log2 = 0;

  VOXSCOPE_HD int side() const { return 1 << side_log2; }
  VOXSCOPE_HD Vec3i cell_of(Vec3i voxel) const {
    const Vec3i at = voxel - origin;
    return {at.x >> side_log2, at.y >> side_log2, at.z >> side_log2};
  }
  VOXSCOPE_HD Vec3i corner_of(Vec3i cell) const { return origin + cell * side(); }
  /// With an alpha of 0 where there is none.
  VOXSCOPE_HD Rgba colour_in(Vec3i cell) const {
    return cells.data != nullptr && cells.extent.contains(cell) ? cells(cell.x, cell.y, cell.z).colour
                                                                : Rgba{};
  }

  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    if (cells.data == nullptr) return 0;
    const Vec3i corner = leaf * kLeafSide, first = cell_of(corner),
                last = cell_of(corner + thrice(kLeafSide - 1));
    u64 mask = 0;
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          if (colour_in({x, y, z}).alpha == 0) continue;
          const Vec3i from = corner_of({x, y, z}) - corner;
          mask |= run(from.x, 1) * run(from.y, kLeafSide) * run(from.z, kLeafSide * kLeafSide);
        }
      }
    }
    return mask;
  }

 private:
  /// A bit for each of a leaf's layers that a cube from `from` on fills, `stride` bits apart.
  VOXSCOPE_HD u64 run(int from, int stride) const {
    u64 bits = 0;
    for (int at = greater(from, 0); at < lesser(from + side(), kLeafSide); ++at)
      bits |= u64{1} << at * stride;
    return bits;
  }
};

}  // namespace voxscope::rain
