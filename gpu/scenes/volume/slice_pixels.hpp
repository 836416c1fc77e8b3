#pragma once

#include "core/frames/slices.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/scenes/volume/shape.hpp"

namespace voxscope {

/// A pixel of the picture of a volume's three slices.
struct SlicePixel {
  SliceLayout layout;
  Vec2f origin;
  float scale;
  Vec3i crosshair;
  u32 selected;
  Scalars values;
  int step;  ///< Between the voxels that `values` keeps.
  const Rgba* palette;
  Range<float> levels;
  ColourMap colour_map;
  DeviceView<const u32> labels;  ///< Without data unless there are objects.
  DeviceView<Rgba> target;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec2f at{origin.x + (x + 0.5F) * scale, origin.y + (y + 0.5F) * scale};
    const int slice = layout.slice_at(at);
    target(x, y) = slice < 0 ? Rgba{} : to_rgba(colour_at(slice, at));
  }

  VOXSCOPE_HD Vec3f colour_at(int slice, Vec2f at) const {
    const float value = values(layout.voxel_at(slice, at, crosshair) / thrice(step));
    const Vec3f own = palette == nullptr ? mapped(colour_map, part_of(levels, value))
                                         : (value > 0 ? to_unit(palette[static_cast<int>(value)]) : Vec3f{});
    if (labels.data == nullptr) return own;
    const auto label_at = [&](float right, float down) {
      const Vec3i voxel = layout.voxel_at(slice, {at.x + right * scale, at.y + down * scale}, crosshair);
      return labels(voxel.x, voxel.y, voxel.z);
    };
    const u32 label = label_at(0, 0);
    if (label == 0) return own;
    const bool is_edge = label_at(-1, 0) != label || label_at(1, 0) != label || label_at(0, -1) != label ||
                         label_at(0, 1) != label;
    const Vec3f colour = to_unit(track_colour(label));
    if (selected != 0 && label != selected) return mix(own, colour, is_edge ? 0.45F : 0.1F);
    return is_edge ? (label == selected ? accent() : colour) : mix(own, colour, 0.45F);
  }
};

}  // namespace voxscope
