#pragma once

#include "core/settings/launch_shape.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/voxels/colour_cube.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kColoursCount{"colours.count", "scene", kTile};
inline const NamedKernel kColoursAge{"colours.age", "scene", kLine};
}  // namespace kernels

/// Marks the bins that have enough pixels, and those that a selected pixel falls in.
struct CountColours {
  Planes<const u8> planes;
  const ColourTables* tables;
  ColourCube cube;
  u32 min_count;
  u32* counts;  ///< 64 a leaf. Null if one pixel is enough.
  u64* filled;
  u64* selected;  ///< Null if all are.
  DeviceView<const u32> labels;
  u32 only_label;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i bin = cube.bin_of(tables->convert(cube.space, planes(x, y)));
    const u32 leaf = cube.leaf_of(bin);
    const int bit = child_bit(bin, 0);
    // Reading first spares nearly all the atomics, which a common colour would queue on one address.
    if (!has_child(atomic_read(filled + leaf), bit) &&
        (counts == nullptr || atomic_add(counts + leaf * 64 + bit, 1U) + 1 == min_count)) {
      atomic_or(filled + leaf, u64{1} << bit);
    }
    if (selected == nullptr || (only_label != 0 ? labels(x, y) != only_label : labels(x, y) == 0)) return;
    if (!has_child(atomic_read(selected + leaf), bit)) atomic_or(selected + leaf, u64{1} << bit);
  }
};

/// Keeps a leaf's bins filled for some frames after their pixels have gone.
struct PersistColours {
  u64* filled;
  const u8* lives_before;  ///< Null at a start.
  u8* lives;               ///< 64 a leaf: the frames that each bin still shows in.
  int persistence;
  int elapsed;

  VOXSCOPE_HD void operator()(int leaf) const {
    const std::size_t first = static_cast<std::size_t>(leaf) * 64;
    auto own = lives_before != nullptr ? Pack<u8, 64>::load(lives_before + first) : Pack<u8, 64>{};
    const u64 seen = filled[leaf];
    u64 alive = 0;
    VOXSCOPE_UNROLL
    for (int bit = 0; bit < 64; ++bit) {
      own.at[bit] = has_child(seen, bit) ? persistence + 1 : clamped(own.at[bit] - elapsed, 0, persistence);
      alive |= u64{own.at[bit] != 0} << bit;
    }
    own.store(lives + first);
    filled[leaf] = alive;
  }
};

struct ColoursShape {
  ColourCube cube;
  const u64* filled;
  const u64* selected;

  VOXSCOPE_HD static bool may_fill(Vec3i /*brick*/) { return true; }
  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    return filled[index_in(cube.leaves(), leaf)] & selected[index_in(cube.leaves(), leaf)];
  }
};

/// The built colours scene.
struct ColourVoxels {
  Octree tree;
  SceneFrame frame;
  ColourCube cube;
  Octree selected;  ///< Without bricks if all colours are selected.

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    return to_rgba(to_srgb(cube.space, cube.colour_in(voxel).as<float>()));
  }
};

}  // namespace voxscope
