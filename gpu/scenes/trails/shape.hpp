#pragma once

#include "core/settings/launch_shape.hpp"
#include "core/settings/settings.hpp"
#include "core/settings/viewpoint.hpp"
#include "gpu/image/plane_buffers.hpp"
#include "gpu/segment/segment_table.hpp"
#include "gpu/voxels/octree.hpp"
#include "gpu/voxels/slice_ring.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kTrailsSlice{"trails.slice", "scene", kTile};
}  // namespace kernels

/// A cell's colour: 5 bits a channel, and a top bit that says that it is filled.
struct CellColour {
  u16 bits;

  VOXSCOPE_HD static CellColour of(Rgba colour) {
    return {static_cast<u16>(0x8000 | colour.red >> 3 << 10 | colour.green >> 3 << 5 | colour.blue >> 3)};
  }
  VOXSCOPE_HD bool filled() const { return bits != 0; }
  VOXSCOPE_HD Rgba rgba() const {
    const auto channel = [this](int shift) { return static_cast<u8>((bits >> shift & 31) * 255 / 31); };
    return {channel(10), channel(5), channel(0), 255};
  }
};

/// Writes the frame's slice. A cell takes any segment among its pixels, so small ones leave no gaps.
struct RecordCell {
  SegmentMap segments;
  DeviceView<const u32> segment_tracks;
  int step;
  DeviceView<CellColour> colours;
  DeviceView<u32> tracks;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Size2 frame = segments.labels.size();
    u32 label = 0;
    for (int row = y * step; row < lesser((y + 1) * step, frame.height) && label == 0; ++row) {
      const u32* labels = segments.labels.row(frame.height - 1 - row);
      for (int column = x * step; column < lesser((x + 1) * step, frame.width); ++column)
        label = greater(label, labels[column]);
    }
    colours(x, y) = label != 0 ? CellColour::of(segments.colour_of(label)) : CellColour{};
    tracks(x, y) = label - 1 < static_cast<u32>(segment_tracks.extent.x) ? segment_tracks[label - 1] : 0;
  }
};

/// Keeps a slice's 4x4 cells as bits, so that a rebuild reads 16 times less.
struct RecordLayer {
  DeviceView<const CellColour> colours;
  DeviceView<u16> layers;

  VOXSCOPE_HD void operator()(int x, int y) const {
    u32 bits = 0;
    for (int bit = 0; bit < kLeafSide * kLeafSide; ++bit) {
      const Vec3i cell = Vec3i{x, y, 0} * kLeafSide + child_position(bit);
      if (colours.extent.contains(cell) && colours(cell.x, cell.y).filled()) bits |= 1U << bit;
    }
    layers(x, y) = bits;
  }
};

struct TrailsShape {
  DeviceView<const u16> layers;
  SliceRing ring;

  VOXSCOPE_HD bool may_fill(Vec3i brick) const {
    return ring.length - (brick.z + 1) * kBrickSide < ring.filled;
  }
  VOXSCOPE_HD u64 leaf(Vec3i leaf) const {
    u64 mask = 0;
    VOXSCOPE_UNROLL
    for (int layer = 0; layer < kLeafSide; ++layer) {
      const int age = ring.length - 1 - (leaf.z * kLeafSide + layer);
      if (age >= 0 && age < ring.filled)
        mask |= u64{layers(leaf.x, leaf.y, ring.slice_aged(age))} << (16 * layer);
    }
    return mask;
  }
};

/// The built trails. The newest frame is at the largest z.
struct TrailVoxels {
  Octree tree;
  SceneFrame frame;
  SliceRing ring;
  DeviceView<const CellColour> colours;
  DeviceView<const u32> tracks;
  TrailColour colouring;
  FrameSampler picture;
  int step;

  VOXSCOPE_HD int slice_at(int z) const { return ring.slice_aged(ring.length - 1 - z); }
  VOXSCOPE_HD u32 track_of(Vec3i voxel) const { return tracks(voxel.x, voxel.y, slice_at(voxel.z)); }
  VOXSCOPE_HD Rgba colour_of(Vec3i voxel) const {
    const u32 track = colouring == TrailColour::Track ? track_of(voxel) : 0;
    return track != 0 ? track_colour(track) : colours(voxel.x, voxel.y, slice_at(voxel.z)).rgba();
  }
};

}  // namespace voxscope
