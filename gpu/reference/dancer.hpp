#pragma once

#include <span>

#include "core/camera/camera_model.hpp"
#include "core/results/known_people.hpp"
#include "gpu/reference/patterns.hpp"

// A generated person whose landmarks and volume are known. Points are in metres from the camera: x to the
// right, y down and z away.

namespace voxscope::patterns {

class Dancer {
 public:
  static constexpr double kSeconds = 8;  ///< After which the dance repeats.
  /// The middle of the dance floor.
  static constexpr Vec3f kSpot{0, 1.05F, 2.9F};

  /// A cone with round ends, which may be flattened.
  struct Solid {
    Vec3f from, to;
    float from_radius, to_radius;
    Vec3f colour;
    Vec3f flattening{};  ///< Along this, sizes are divided by 1 plus its length squared.

    /// Negative inside.
    float distance_to(Vec3f point) const;
  };

  explicit Dancer(double time_s, Vec3f spot = kSpot);

  bool contains(Vec3f point) const;
  std::span<const Solid> solids() const { return solids_; }
  /// Of a body part's landmarks. The face's lie on it, but only its ends are where MediaPipe has them.
  const std::vector<Vec3f>& points(BodyPart part) const { return points_.at(static_cast<std::size_t>(part)); }
  Vec3f hips() const { return mix(points(BodyPart::Pose)[23], points(BodyPart::Pose)[24], 0.5F); }

 private:
  class Builder;

  std::vector<Solid> solids_;
  std::array<std::vector<Vec3f>, kBodyParts.size()> points_;
};

/// Dancers in their room, as a camera sees them.
struct DanceShot {
  /// At most kMostPeople. Their ids count from 1.
  DanceShot(std::span<const Dancer> dancers, Size2 size);

  /// With the people. It reads `picture`.
  FrameSet frames() const { return {.colour = {frame_of(picture)}, .people = people}; }

  Pinhole camera;
  HostImage<Bgr> picture;
  HostImage<float> metres;
  std::shared_ptr<KnownPeople> people = std::make_shared<KnownPeople>();
};

}  // namespace voxscope::patterns
