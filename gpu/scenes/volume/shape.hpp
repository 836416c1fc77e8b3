#pragma once

#include "core/frames/volume.hpp"
#include "core/results/segment.hpp"
#include "core/settings/launch_shape.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/image/planes.hpp"
#include "gpu/render/colour_map.hpp"
#include "gpu/voxels/octree.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kVolumeSlice{"volume.slice", "scene", kTile};
inline const NamedKernel kVolumeExtremes{"volume.extremes", "scene", kTile};
}  // namespace kernels

/// Scalar voxels of any type in pitched memory.
struct Scalars {
  DeviceView<const std::byte> bytes;
  Size3 size;
  VoxelType type = VoxelType::U8;
  int first_slice = 0;  ///< A stack of frames is a ring, which begins here.

  static Scalars of(DeviceView<const u32> labels) {
    return {{reinterpret_cast<const std::byte*>(labels.data), labels.extent, labels.pitch},
            labels.extent,
            VoxelType::U32};
  }

  VOXSCOPE_HD int slice_of(int z) const {
    return z + first_slice - (z + first_slice < bytes.extent.z ? 0 : bytes.extent.z);
  }
  template <class T>
  VOXSCOPE_HD const T* row(int y, int z) const {
    return reinterpret_cast<const T*>(bytes.row(y, slice_of(z)));
  }
  VOXSCOPE_HD float operator()(Vec3i at) const {
    return with_voxel_type(type, [&]<class T>(T) { return static_cast<float>(row<T>(at.y, at.z)[at.x]); });
  }
};

/// The voxels from `low` up to, but not including, `high`.
struct VoxelBox {
  Vec3i low, high;
  bool operator==(const VoxelBox&) const = default;

  VOXSCOPE_HD bool contains(Vec3i at) const {
    return Size3{high.x - low.x, high.y - low.y, high.z - low.z}.contains(at - low);
  }
};

VOXSCOPE_HD bool is_finite(float value) { return fabsf(value) <= 3.4028235e38F; }

/// Finds the greatest and, as a complement, the least finite value of a column, on every `step`-th slice.
struct FindExtremes {
  Scalars values;
  int step;
  u32* extremes;

  VOXSCOPE_HD void operator()(int x, int y) const {
    u32 most = 0;
    u32 not_least = 0;
    for (int z = 0; z < values.size.z; z += step) {
      const float value = values({x, y, z});
      if (!is_finite(value)) continue;
      most = greater(most, ordered_bits(value));
      not_least = greater(not_least, ~ordered_bits(value));
    }
    raise_to(extremes, most);
    raise_to(extremes + 1, not_least);
  }
};

/// Where a value lies between two others, from 0 to 1. NaN lies at 0.
VOXSCOPE_HD float part_of(Range<float> range, float value) {
  const float part = (value - range.low) / (range.high - range.low);
  return part > 0 ? lesser(part, 1.0F) : 0;
}

struct BinScalars {
  Scalars values;
  int step;
  Range<float> range;

  template <class Count>
  VOXSCOPE_HD void operator()(int x, int y, int z, const Count& count) const {
    const float value = values({x, y, z * step});
    if (is_finite(value)) count(lesser(255, static_cast<int>(part_of(range, value) * 256)));
  }
};

template <class T>
struct SliceOfPlanes {
  Planes<const T> planes;
  int step;
  DeviceView<std::byte> slice;

  VOXSCOPE_HD void operator()(int x, int y) const {
    reinterpret_cast<T*>(slice.row(y))[x] = planes.luma_at(x * step, y * step);
  }
};

struct SliceOfFloats {
  DeviceView<const float> floats;
  int samples;  ///< Per pixel: grey, or blue, green and red.
  bool mirror;
  int step;
  DeviceView<std::byte> slice;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const float* pixel =
        floats.row(y * step) + (mirror ? floats.extent.x - (x * step + 1) * samples : x * step * samples);
    // With its own fused steps, so that both backends round alike.
    reinterpret_cast<float*>(slice.row(y))[x] =
        samples == 1 ? pixel[0] : fmaf(0.299F, pixel[2], fmaf(0.587F, pixel[1], 0.114F * pixel[0]));
  }
};

struct VolumeShape {
  Scalars values;
  VoxelBox kept;
  float least;

  VOXSCOPE_HD bool may_fill(Vec3i brick) const {
    constexpr Vec3i kReach{kBrickSide - 1, kBrickSide - 1, kBrickSide - 1};
    return VoxelBox{kept.low - kReach, kept.high}.contains(brick * kBrickSide);
  }

  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    const Vec3i corner = leaf * kLeafSide;
    const auto below = [&](int x) { return (1U << clamped(x - corner.x, 0, kLeafSide)) - 1; };
    const u32 columns = below(kept.high.x) & ~below(kept.low.x);
    return with_voxel_type(values.type, [&]<class T>(T) {
      u64 mask = 0;
      for (int row = 0; row < kLeafSide * kLeafSide; ++row) {
        const Vec3i at{kept.low.x, corner.y + row % kLeafSide, corner.z + row / kLeafSide};
        if (!kept.contains(at)) continue;
        const auto four = Pack<T, kLeafSide>::load(values.row<T>(at.y, at.z) + corner.x);
        u32 bits = 0;
        VOXSCOPE_UNROLL
        for (const T value : four.at)
          bits = bits >> 1 | (static_cast<float>(value) >= least ? 1U << (kLeafSide - 1) : 0U);
        mask |= u64{bits & columns} << (kLeafSide * row);
      }
      return mask;
    });
  }
};

/// The built volume scene. Its tree holds the voxels that can be seen at all.
struct VolumeVoxels {
  Octree tree;
  SceneFrame frame;
  Scalars values;
  VoxelBox kept;
  const Rgba* palette;  ///< Null for scalar data.
  VolumeMode mode;
  Range<float> levels;
  ColourMap colour_map;
  float opacity;
  DeviceView<const u32> labels;  ///< Without data unless it shows objects.

  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    if (labels.data != nullptr) return track_colour(labels(voxel.x, voxel.y, voxel.z));
    const float value = values(voxel);
    if (palette != nullptr) return palette[static_cast<int>(value)];
    // A surface lies at the dark end of the map, where its shading could not be seen.
    return to_rgba(mapped(colour_map, 0.45F + 0.55F * part_of(levels, value)));
  }
};

}  // namespace voxscope
