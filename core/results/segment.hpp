#pragma once

#include "core/camera/camera_model.hpp"
#include "core/settings/colour_space.hpp"

namespace voxscope {

/// One segment's measurements. The table's row i is the segment labeled i + 1.
struct Segment {
  u64 sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0, sum_yy = 0;
  u64 sum_red = 0, sum_green = 0, sum_blue = 0;  ///< Of the unfiltered input, in its own scale.
  Rect box;
  u32 area = 0;
  int class_index = -1;  ///< Into the settings' classes; -1 in the other modes.
  Rgba colour{};         ///< The mean colour as displayed.
  u32 person = 0;        ///< The id of the Person that it is; 0 in the other modes.
  bool operator==(const Segment&) const = default;

  Vec2<double> centroid() const { return {mean(sum_x), mean(sum_y)}; }
  Vec3<double> mean_colour() const { return {mean(sum_red), mean(sum_green), mean(sum_blue)}; }

 private:
  double mean(u64 sum) const { return static_cast<double>(sum) / area; }
};

/// The totals of a segment's pixels that have a distance.
struct alignas(16) DepthSums {
  static constexpr float kPerMetre = 10000;
  u64 pixels = 0, z = 0, z_by_column = 0, z_by_row = 0;
  bool operator==(const DepthSums&) const = default;

  /// The mean of their positions in metres, in the camera's axes. NaN if there are none.
  Vec3<double> mean(const Pinhole& camera) const;
};

/// A segment's edge pixels by the way that the outline runs through them (Benkrid and Crookes, 2000).
struct alignas(16) OutlineSums {
  u32 straight = 0, diagonal = 0, bent = 0;
  bool operator==(const OutlineSums&) const = default;
  /// As scikit-image's regionprops gives it.
  double perimeter() const;
};

/// Of a segment's grey values or luma, as stored.
struct alignas(16) IntensitySums {
  u64 total = 0, by_column = 0, by_row = 0;
  u32 not_least = 0, greatest = 0;
  bool operator==(const IntensitySums&) const = default;
};

/// What a segment's pixels hold in the masks that came with its frame.
struct alignas(16) MaskValue {
  u32 value = 0;
};

/// The ellipse with a segment's second moments, as scikit-image's regionprops gives it.
struct Ellipse {
  double major = 0, minor = 0;
  double angle = 0;  ///< Radians from the row axis.
};
Ellipse ellipse_of(const Segment& segment);

/// The colour that stands for a track in every view. Consecutive numbers differ widely.
VOXSCOPE_HD Rgba track_colour(u32 track) {
  constexpr u32 kGoldenTurn = 40503;  // Of 65536: the step that keeps hues farthest apart.
  const float hue = static_cast<float>((track * kGoldenTurn) & 0xFFFFU) * kHues / 65536;
  return to_rgba(hsv_to_srgb({hue, 185, 250}));
}

}  // namespace voxscope
