#pragma once

#include <optional>
#include <span>
#include "core/base/geometry.hpp"

namespace voxscope {

/// A rigid motion: a rotation, as a unit quaternion, and then a translation in metres.
struct Pose {
  Vec3f axis;  ///< The quaternion's x, y and z.
  float scalar = 1;
  Vec3f position;
  bool operator==(const Pose&) const = default;

  /// Turns about `turn` by its length in radians.
  VOXSCOPE_HD static Pose of(Vec3f turn, Vec3f position) {
    const float half = length(turn) / 2;
    return {turn * (half > 1e-6F ? sinf(half) / (2 * half) : 0.5F), cosf(half), position};
  }

  VOXSCOPE_HD Vec3f turned(Vec3f direction) const {
    const Vec3f twice = cross(axis, direction) * 2;
    return direction + twice * scalar + cross(axis, twice);
  }
  VOXSCOPE_HD Vec3f operator()(Vec3f point) const { return turned(point) + position; }

  VOXSCOPE_HD Pose inverse() const {
    const Pose back{axis * -1, scalar, {}};
    return {back.axis, scalar, back.turned(position) * -1};
  }
  /// `first`, and then this.
  VOXSCOPE_HD Pose operator*(const Pose& first) const {
    return Pose{first.axis * scalar + axis * first.scalar + cross(axis, first.axis),
                scalar * first.scalar - dot(axis, first.axis), (*this)(first.position)}
        .renormalised();
  }
  VOXSCOPE_HD Pose renormalised() const {
    const float scale = 1 / sqrtf(dot(axis, axis) + scalar * scalar);
    return {axis * scale, scalar * scale, position};
  }
  /// In radians.
  VOXSCOPE_HD float angle() const { return 2 * atan2f(length(axis), fabsf(scalar)); }
};

/// `part` of the way from one pose to the other.
Pose between(const Pose& from, const Pose& to, float part);

/// Where a camera is: from its own axes (x right, y down, z forwards) to the world's. Map coordinates need
/// doubles.
struct CameraPose {
  Pose rotation;  ///< It has no translation.
  Vec3<double> position;

  /// For a `local` pose that counts from `origin`, in units of so many metres.
  static CameraPose of(const Pose& local, Vec3<double> origin = {}, double unit = 1) {
    return {{local.axis, local.scalar, {}}, origin + local.position.as<double>() * unit};
  }
  Pose local(Vec3<double> origin = {}, double unit = 1) const {
    return {rotation.axis, rotation.scalar, ((position - origin) * (1 / unit)).as<float>()};
  }
};

struct TimedPose {
  double time_s = 0;
  CameraPose pose;
};

/// Interpolates poses that are in order of time. Nothing if none is near that time.
std::optional<CameraPose> pose_at(std::span<const TimedPose> poses, double time_s);

}  // namespace voxscope
