#pragma once

#include <array>
#include <functional>
#include <memory>
#include "core/base/view.hpp"

namespace voxscope {

/// A camera without distortion, in pixels whose centres are whole numbers. Its axes are x right, y down and z
/// forwards.
struct Pinhole {
  float fx = 1, fy = 1, cx = 0, cy = 0;
  bool operator==(const Pinhole&) const = default;

  /// The point at depth 1 behind a pixel.
  VOXSCOPE_HD Vec3f ray(float x, float y) const { return {(x - cx) / fx, (y - cy) / fy, 1}; }
  VOXSCOPE_HD Vec2f project(Vec3f point) const {
    return {fx * point.x / point.z + cx, fy * point.y / point.z + cy};
  }
  /// For an image in which each square of `step` pixels has become one.
  Pinhole reduced(float step) const {
    return {fx / step, fy / step, (cx + 0.5F) / step - 0.5F, (cy + 0.5F) / step - 0.5F};
  }
  Pinhole mirrored(int width) const { return {fx, fy, static_cast<float>(width - 1) - cx, cy}; }
};

/// Where each corrected pixel lies in the camera's own image, in 1 / kRemapOne of a pixel.
using Remap = HostImage<Vec2i>;
constexpr int kRemapOne = 32;

/// The entry of a margin's pixel, which the camera did not see. `nearest` is the closest place that it did.
constexpr Vec2i in_margin(Vec2i nearest) { return {~nearest.x, nearest.y}; }
VOXSCOPE_HD bool is_margin(Vec2i entry) { return entry.x < 0; }

struct DepthSensor;
struct CameraUse;

/// What turns a source's pixels into directions, and its disparities into distances.
struct CameraModel {
  Pinhole pinhole;             ///< Of the left image, once it is corrected.
  float baseline_m = 0;        ///< 0: unknown.
  float disparity_offset = 0;  ///< A depth is baseline * fx / (disparity + this).
  int disparities = 0;         ///< The search range that suits it. 0: unknown.
  bool is_assumed = false;     ///< Some of it is a guess, so sizes are approximate.
  /// For the left image, and for the right one or the depth sensor's. Null: that one needs no correction.
  std::array<std::shared_ptr<const Remap>, 2> remaps{};
  std::shared_ptr<const DepthSensor> depth_sensor{};  ///< Null: the distances are of the picture's pixels.
  int least_disparity = 0;                            ///< Where the search starts.
  float depth_scale = 0;  ///< Units per metre of integer depth. 0: not stated. Below 0: not understood.
  bool operator==(const CameraModel&) const = default;
};

/// A calibration's model for one kind of frame set. Throws an Error if it is for others.
using Calibration = std::function<CameraModel(const CameraUse&)>;

}  // namespace voxscope
