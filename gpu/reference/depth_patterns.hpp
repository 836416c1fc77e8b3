#pragma once

#include "core/camera/camera_model.hpp"
#include "core/camera/pose.hpp"
#include "gpu/reference/patterns.hpp"

namespace voxscope {

// Inputs with known distances.

namespace patterns {

/// A square that floats before a wall, both covered in random dots.
struct DottedPair {
  DottedPair(Size2 size, int wall_disparity, int square_disparity);

  FrameSet frames() const { return {.colour = {frame_of(left)}, .right = {frame_of(right)}}; }
  /// The share of the left image's pixels that are seen by both eyes and more than a pixel off.
  double wrong_share(const HostImage<float>& disparities) const;

  Rect square;
  int wall, near;
  HostImage<u8> left, right;
};

/// Where two painted walls meet a floor, from a camera that looks into that corner when `pose` is the
/// identity.
struct Corner {
  Corner(Size2 size, const Pose& pose);

  FrameSet frames() const { return {.colour = {frame_of(colour)}, .depth = {frame_of(millimetres)}}; }
  /// A camera that wanders by about a centimetre a frame.
  static Pose pose_of(int frame);
  /// From a point to the nearest surface, in metres.
  static float distance_of(Vec3f point);

  Pinhole camera;
  HostImage<Bgr> colour;
  HostImage<u16> millimetres;
};

}  // namespace patterns

}  // namespace voxscope
