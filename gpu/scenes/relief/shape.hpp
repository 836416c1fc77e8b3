#pragma once

#include "core/settings/launch_shape.hpp"
#include "core/settings/settings.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/image/plane_buffers.hpp"
#include "gpu/segment/segment_table.hpp"
#include "gpu/voxels/cube_grid.hpp"
#include "gpu/voxels/octree.hpp"

// The relief's images are in the scene's orientation: row 0 is the frame's bottom row. A level is a
// height from 1 to 65535, or 0 for a hole.

namespace voxscope {

namespace kernels {
inline const NamedKernel kReliefHeights{"relief.heights", "scene", kTile};
inline const NamedKernel kReliefSoften{"relief.soften", "scene", kTile};
inline const NamedKernel kReliefColumns{"relief.columns", "scene", kTile};
}  // namespace kernels

constexpr u32 kTopLevel = 65535;

/// The voxels from `bottom` up to, but not including, `top`.
struct alignas(4) Column {
  u16 bottom, top;
};

/// With `kAverages` a column stands for all its pixels. Otherwise it stands for one, and a thread makes a
/// span.
template <class T, bool kAverages>
struct SampleFrame {
  static constexpr int kSpan = kAverages ? 1 : 4;
  CubeGrid grid;
  Planes<const T> stored;
  WhiteLevel white;
  FrameSampler frame;
  SegmentMap segments;
  HeightSource height;
  ReliefColour colour;
  bool invert;
  DeviceView<u16> levels;
  DeviceView<Rgba> paint;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if constexpr (!kAverages) {
      Pack<Rgba, kSpan> colours;
      Pack<u16, kSpan> heights;
      VOXSCOPE_UNROLL
      for (int i = 0; i < kSpan; ++i) {
        const Vec2i at = grid.corner(lesser(x * kSpan + i, grid.size.width - 1), y);
        colours.at[i] = colour_at(at), heights.at[i] = level_at(at);
      }
      colours.store(paint.row(y) + x * kSpan);
      heights.store(levels.row(y) + x * kSpan);
      return;
    }
    // Holes do not count, unless they are most of the cube.
    const Rect cube = grid.pixels(x, y);
    Vec3<u64> colours;
    u64 total = 0;
    u64 readings = 0;
    for (int row = cube.top; row < cube.bottom(); ++row) {
      for (int column = cube.left; column < cube.right(); ++column) {
        const Rgba own = colour_at({column, row});
        const u32 level = level_at({column, row});
        colours = colours + Vec3<u64>{own.red, own.green, own.blue};
        total += level, readings += lesser(level, 1U);
      }
    }
    const u64 count = cube.size().area();
    const auto mean = [count](u64 sum) { return static_cast<u8>((sum + count / 2) / count); };
    paint(x, y) = {mean(colours.x), mean(colours.y), mean(colours.z), 255};
    levels(x, y) = 2 * readings > count ? total / readings : 0;
  }

  VOXSCOPE_HD Rgba segment_colour(Vec2i at) const { return segments.colour_of(segments.labels(at.x, at.y)); }
  VOXSCOPE_HD Rgba colour_at(Vec2i at) const {
    return colour == ReliefColour::Segment ? segment_colour(at) : frame_colour(at);
  }

  VOXSCOPE_HD u32 level_at(Vec2i at) const {
    if (height == HeightSource::Segment) {
      const Rgba segment = segment_colour(at);
      const u32 level = luma(segment.red, segment.green, segment.blue) * 257;
      return greater(1U, invert ? kTopLevel - level : level);
    }
    const int channel = static_cast<int>(height) - static_cast<int>(HeightSource::Red);
    const u32 value =
        channel >= 0 && channel < 3 ? stored.channel[channel](at.x, at.y) : stored.luma_at(at.x, at.y);
    const u32 level = sizeof(T) == 1 ? value * 257 : lesser(value * kTopLevel / white.value(), kTopLevel);
    // A depth camera gives distance, and 0 where it has no reading.
    const bool is_depth = height == HeightSource::Depth;
    return is_depth && value == 0 ? 0 : greater(1U, is_depth != invert ? kTopLevel - level : level);
  }

  VOXSCOPE_HD Rgba frame_colour(Vec2i at) const {
#ifdef __CUDA_ARCH__
    return to_rgba(frame(at.x + 0.5F, at.y + 0.5F));
#else
    // The same texels, without emulating a filter that has nothing to blend.
    return {frame.red.texels(at.x, at.y), frame.green.texels(at.x, at.y), frame.blue.texels(at.x, at.y), 255};
#endif
  }
};

/// One axis of a box blur that keeps holes and ignores them. A thread slides its window over a span.
struct SoftenLevels {
  static constexpr int kSpan = 8;
  DeviceView<const u16> from;
  DeviceView<u16> to;
  int radius;
  bool along_x;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const int first = (along_x ? x : y) * kSpan;
    const int last = (along_x ? from.extent.x : from.extent.y) - 1;
    const u16* line = along_x ? from.row(y) : from.data + x;
    const u32 step = along_x ? 1 : from.pitch / sizeof(u16);
    const auto level = [&](int along) -> u32 { return line[clamped(along, 0, last) * step]; };
    u32 sum = 0;
    u32 count = 0;
    for (int along = first - radius; along < first + radius; ++along)
      sum += level(along), count += lesser(level(along), 1U);
    Pack<u16, kSpan> blurred;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      const u32 entering = level(first + i + radius);
      const u32 leaving = level(first + i - radius);
      sum += entering, count += lesser(entering, 1U);
      blurred.at[i] = level(first + i) != 0 ? sum / count : 0;
      sum -= leaving, count -= lesser(leaving, 1U);
    }
    if (along_x) return blurred.store(to.row(y) + first);
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      if (first + i <= last) to(x, first + i) = blurred.at[i];
    }
  }
};

/// Makes the columns of one leaf's footprint, their common extent and their mean colour. A column
/// reaches down to just above its lowest neighbour, which closes the surface with the fewest voxels.
struct MakeColumns {
  DeviceView<const u16> levels;
  DeviceView<const Rgba> paint;
  u32 top;
  DeviceView<Column> columns, extents;
  DeviceView<Rgba> coarse_paint;

  VOXSCOPE_HD void operator()(int leaf_x, int leaf_y) const {
    const Size2 size = levels.size();
    // Less one, so that a hole is higher than any neighbour.
    u16 patch[kLeafSide + 2][kLeafSide + 2];
    VOXSCOPE_UNROLL
    for (int j = 0; j < kLeafSide + 2; ++j) {
      const u16* row = levels.row(clamped(leaf_y * kLeafSide + j - 1, 0, size.height - 1));
      VOXSCOPE_UNROLL
      for (int i = 0; i < kLeafSide + 2; ++i)
        patch[j][i] = row[clamped(leaf_x * kLeafSide + i - 1, 0, size.width - 1)] - 1;
    }
    const auto height = [this](u32 level_less_one) {
      return ((level_less_one + 1) * top + kTopLevel / 2) / kTopLevel;
    };

    Column extent{0xFFFF, 0};
    Vec3i colour;
    VOXSCOPE_UNROLL
    for (int j = 0; j < kLeafSide; ++j) {
      const int y = leaf_y * kLeafSide + j;
      Pack<Column, kLeafSide> row{};
      VOXSCOPE_UNROLL
      for (int i = 0; i < kLeafSide; ++i) {
        const int x = leaf_x * kLeafSide + i;
        const Rgba own = paint(lesser(x, size.width - 1), lesser(y, size.height - 1));
        colour = colour + Vec3i{own.red, own.green, own.blue};
        if (x >= size.width || y >= size.height || patch[j + 1][i + 1] == 0xFFFF) continue;
        const u32 summit = height(patch[j + 1][i + 1]);
        const u32 lowest = height(lesser(lesser(patch[j][i + 1], patch[j + 2][i + 1]),
                                         lesser(patch[j + 1][i], patch[j + 1][i + 2])));
        row.at[i] = {static_cast<u16>(lesser(summit, lowest + 1)), static_cast<u16>(summit + 1)};
        extent = {lesser(extent.bottom, row.at[i].bottom), greater(extent.top, row.at[i].top)};
      }
      row.store(columns.row(y) + leaf_x * kLeafSide);
    }
    extents(leaf_x, leaf_y) = extent;
    coarse_paint(leaf_x, leaf_y) = to_rgba(colour.as<float>() * (1.0F / (255 * kLeafSide * kLeafSide)));
  }
};

struct ReliefShape {
  DeviceView<const Column> columns, extents;

  VOXSCOPE_HD static bool overlaps(Column column, int bottom, int height) {
    return column.bottom < bottom + height && column.top > bottom;
  }

  VOXSCOPE_HD bool may_fill(Vec3i brick) const {
    bool any = false;
    VOXSCOPE_UNROLL
    for (int j = 0; j < 4; ++j) {
      const auto row =
          Pack<Column, 4>::load(extents.row(lesser(brick.y * 4 + j, extents.extent.y - 1)) + brick.x * 4);
      VOXSCOPE_UNROLL
      for (const Column extent : row.at) any |= overlaps(extent, brick.z * kBrickSide, kBrickSide);
    }
    return any;
  }

  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    const int bottom = leaf.z * kLeafSide;
    if (!overlaps(extents(leaf.x, leaf.y), bottom, kLeafSide)) return 0;
    // Each column's four voxels as a nibble; multiplying spreads a nibble over the four layers.
    u64 mask = 0;
    VOXSCOPE_UNROLL
    for (int j = 0; j < kLeafSide; ++j) {
      const auto row =
          Pack<Column, kLeafSide>::load(columns.row(leaf.y * kLeafSide + j) + leaf.x * kLeafSide);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kLeafSide; ++i) {
        const u64 layers = (1U << clamped(row.at[i].top - bottom, 0, kLeafSide)) -
                           (1U << clamped(row.at[i].bottom - bottom, 0, kLeafSide));
        mask |= (layers * 0x0000200040008001U & 0x0001000100010001U) << (kLeafSide * j + i);
      }
    }
    return mask;
  }
};

/// The built relief.
struct ReliefVoxels {
  Octree tree;
  SceneFrame frame;
  CubeGrid grid;
  Sampler<u16> levels;
  Sampler<Rgba> paint, coarse_paint;
  DeviceView<const u32> labels;  ///< Without data unless a segment is marked.

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const { return paint.texels(voxel.x, voxel.y); }
};

}  // namespace voxscope
