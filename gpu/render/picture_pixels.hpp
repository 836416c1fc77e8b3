#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/plane_buffers.hpp"
#include "gpu/render/colour_map.hpp"
#include "gpu/render/marks.hpp"
#include "gpu/segment/segment_table.hpp"
#include "gpu/voxels/colour_cube.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kPicture{"picture", "picture", kTile};
}  // namespace kernels

/// A pixel of a 2D view. It is drawn at the view's own size, so outlines are sharp at any zoom.
struct PicturePixel {
  View view;
  Vec2f origin;
  float scale, stretch;
  bool outlines;
  Marks marks;
  ColourCube cube;
  const ColourTables* tables;
  Planes<const u8> planes;
  FrameSampler frame;
  SegmentMap segments;             ///< Without data unless the picture shows them.
  DeviceView<const float> metres;  ///< Without data unless it shows depth or disparity.
  Range<float> depths;             ///< At the ends of the colour map.
  DeviceView<Rgba> target;

  VOXSCOPE_HD Vec2f position(int x, int y) const {
    return {origin.x + (x + 0.5F) * scale, origin.y + (y + 0.5F) * (scale / stretch)};
  }

  template <class T>
  VOXSCOPE_HD static T nearest(DeviceView<const T> image, Vec2f at) {
    return image(static_cast<int>(clamped(at.x, 0.0F, image.extent.x - 1.0F)),
                 static_cast<int>(clamped(at.y, 0.0F, image.extent.y - 1.0F)));
  }
  VOXSCOPE_HD u32 label_at(Vec2f at) const { return nearest(segments.labels, at); }

  VOXSCOPE_HD Vec3f sample(Vec2f at) const {
    if (view == View::Segments) return to_unit(segments.colour_of(label_at(at)));
    if (view == View::Mask) return label_at(at) != 0 ? Vec3f{1, 1, 1} : Vec3f{};
    if (needs_depth(view)) return depth_colour(nearest(metres, at), depths, view == View::Disparity);
    if (view == View::Frame) return frame(at.x, at.y);
    const float value =
        (view == View::Red ? frame.red : (view == View::Green ? frame.green : frame.blue))(at.x, at.y);
    return {value, value, value};
  }

  /// Enlarged pixels stay square, and reduced ones are averaged.
  VOXSCOPE_HD Vec3f colour_at(Vec2f at) const {
    if (scale <= 1) return sample({floorf(at.x) + 0.5F, floorf(at.y) + 0.5F});
    if (scale < 2) return sample(at);
    const float reach = scale / 4;
    return (sample({at.x - reach, at.y - reach}) + sample({at.x + reach, at.y - reach}) +
            sample({at.x - reach, at.y + reach}) + sample({at.x + reach, at.y + reach})) *
           0.25F;
  }

  VOXSCOPE_HD Vec3f marked(Vec3f colour, int x, int y) const {
    const u32 label = label_at(position(x, y));
    if (outlines && (label_at(position(x + 1, y)) != label || label_at(position(x, y + 1)) != label)) {
      const bool is_light = dot(colour, {0.3F, 0.59F, 0.11F}) > 0.7F;
      colour = mix(colour, is_light ? Vec3f{} : Vec3f{1, 1, 1}, 0.65F);
    }
    if (marks.segment == 0) return colour;
    int selected = 0;
    for (int side = 0; side < 4; ++side) {
      selected += label_at(position(x + (side & 1) * 2 - 1, y + (side & 2) - 1)) == marks.segment ? 1 : 0;
    }
    if (selected == 4) return mix(colour, accent(), 0.2F);
    return selected > 0 || label == marks.segment ? accent() : colour;
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec2f at = position(x, y);
    if (!(at.x >= 0 && at.y >= 0 && at.x < planes.size().width && at.y < planes.size().height)) {
      target(x, y) = {};
      return;
    }
    Vec3f colour = colour_at(at);
    if (marks.has_colour) {
      const Vec3i own = tables->convert(cube.space, planes(static_cast<int>(at.x), static_cast<int>(at.y)));
      colour = cube.bin_of(own) == cube.bin_of(marks.colour) ? accent() : colour * 0.6F;
    }
    target(x, y) = to_rgba(outlines || marks.segment != 0 ? marked(colour, x, y) : colour);
  }
};

}  // namespace voxscope
