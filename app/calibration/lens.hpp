#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/camera/camera_model.hpp"

namespace voxscope {

/// How a camera bends rays onto its pixels.
struct Lens {
  enum class Model {
    Brown,    ///< OpenCV's ordinary one, with up to 14 coefficients in its order.
    Fisheye,  ///< Kannala and Brandt's, with 4.
    Fov,      ///< Devernay and Faugeras's, with 1.
  };

  Size2 size;  ///< Empty if it is not known.
  cv::Matx33d matrix;
  Model model = Model::Brown;
  std::vector<double> distortion{};
  /// Of the unified, double sphere and extended unified models, which come before the distortion.
  double xi = 0, alpha = 0, beta = 1;

  bool is_pinhole() const;
  /// The matrix alone.
  Pinhole pinhole() const;
};

/// A lens whose picture is turned, and redrawn as a pinhole's of the same size.
class Correction {
 public:
  /// `turn` leads from the lens's axes to the pinhole's.
  Correction(Lens lens, Size2 size, const cv::Matx33d& turn = cv::Matx33d::eye());

  /// The pinhole that shows all of the picture, unless its middle would shrink below `least_scale`.
  Pinhole widest(double least_scale) const;
  /// `pinhole`, moved from the lens's own centre only so far as to show the most.
  Pinhole centred(Pinhole pinhole) const;
  /// Whether the picture is this pinhole's already.
  bool is_idle(const Pinhole& pinhole) const;
  /// Null if it is idle.
  std::shared_ptr<const Remap> remap(const Pinhole& pinhole) const;

 private:
  using Points = std::vector<cv::Point2d>;

  /// Of points at depth 1 before the lens.
  Points pixels_of(Points points) const;
  bool is_on_sensor(cv::Point2d pixel) const;
  double find_reach() const;
  cv::Rect2d find_extent() const;

  Lens lens_;
  Size2 size_;
  cv::Matx33d turn_;
  double reach_;       ///< How far from the axis the model holds, at depth 1. Beyond that it folds back.
  cv::Rect2d extent_;  ///< The box around the picture, at depth 1 before the pinhole.
};

}  // namespace voxscope
