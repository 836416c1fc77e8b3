#pragma once

#include <deque>
#include <optional>

#include "app/engine/engine.hpp"
#include "core/settings/viewpoint.hpp"

namespace voxscope {

/// A part of a scene's box, as fractions of its sides.
using Extent = Range<Vec3f>;

/// Where a frame's segments stand on the figures' stage. Nothing if there are none.
std::optional<Extent> extent_of_figures(const FrameResult& frame);
/// The zoom and the pan with which `part` fills a picture.
Orbit close_up(const SceneFrame& scene, const Extent& part, Size2 picture);

/// Frames a subject as an operator would. It keeps still while they move within the picture, opens up as soon
/// as they reach its edge, and closes in only once there has been room to spare for some seconds.
class CalmCamera {
 public:
  /// Returns what is now in the picture. Without a subject it stays on its course.
  Extent follow(const std::optional<Extent>& subject, double seconds_passed);

 private:
  static constexpr Extent kWholeStage{{0, 0, 0.25F}, {1, 1, 0.45F}};

  void aim_at(const Extent& subject, double seconds_passed);

  std::deque<Extent> lately_;  ///< What the subject has covered in each of the last seconds.
  double second_age_ = 0;
  Extent aim_ = kWholeStage, leading_ = kWholeStage, shown_ = kWholeStage;
};

}  // namespace voxscope
