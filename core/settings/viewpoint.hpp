#pragma once

#include <array>
#include <optional>

#include "core/base/geometry.hpp"

namespace voxscope {

/// How the user has moved the camera from a scene's own framing. The default is that framing.
struct Orbit {
  float yaw = 0;    ///< Degrees; positive moves the eye to the right.
  float pitch = 0;  ///< Degrees; positive moves the eye up.
  float zoom = 1;   ///< 0.05 to 500; larger is nearer.
  Vec3f pan;        ///< The point looked at, from the scene's centre, in units of its radius.
  bool operator==(const Orbit&) const = default;
};

/// How the camera moves by itself. Auto is whichever of the other two suits the scene.
enum class Swing { Off, Auto, Sway, Turn };

/// The seconds after which a sway or a turn repeats.
constexpr double period_of(Swing swing) { return swing == Swing::Sway ? 10 : 20; }
/// The degrees of yaw that a sway or a turn has added after so many seconds.
float yaw_after(Swing swing, double seconds);

/// The box that a scene fills and how it is best seen.
struct SceneFrame {
  Size3 size{0, 0, 0};     ///< In voxels.
  Vec3f spacing{1, 1, 1};  ///< A voxel's sides. A negative one mirrors that axis.
  bool z_up = false;       ///< Otherwise y is up and z points at the viewer.
  float home_yaw = 0;
  float home_pitch = 0;
  float home_zoom = 1;  ///< Above 1, the corners of the box may be out of sight.
  /// The x, y and z that `z_up` and the angles speak of, in the scene's axes: a rotation, for a tilted scan.
  std::array<Vec3f, 3> upright{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Range<Vec3f> focus{};  ///< The part that is framed, in voxels. With equal ends: the whole box.
  bool operator==(const SceneFrame&) const = default;

  /// The unit direction, in the scene's axes, that a yaw and a pitch in degrees point along.
  Vec3f direction(float yaw, float pitch) const;
  /// The scene's axes that lie nearest to the three of `upright`.
  std::array<int, 3> upright_axes() const;
};

/// A pinhole camera in voxel coordinates: pixel (x, y) looks along corner + right * x + down * y.
/// Pixel centres lie at halves. A ray's parameter is distance along the view axis, after spacing.
struct RayCamera {
  Vec3f eye, corner, right, down;
  float pixel_angle = 0;  ///< A pixel's width at unit distance.
  bool operator==(const RayCamera&) const = default;

  VOXSCOPE_HD Vec3f direction(float x, float y) const { return corner + right * x + down * y; }
  /// Where a point in voxel coordinates appears, or nothing if it is behind the eye.
  std::optional<Vec2f> project(Vec3f point) const;
};

RayCamera look_at(Vec3f eye, Vec3f target, Vec3f up, float vertical_fov_degrees, Size2 image);
/// The camera that `orbit` describes. At its default, the scene fits the image.
RayCamera camera_for(const SceneFrame& scene, const Orbit& orbit, Size2 image);

/// Turns the orbit by degrees, stopping short of the poles.
Orbit turned(const SceneFrame& scene, Orbit orbit, float yaw, float pitch);
constexpr Range<double> kZoomLimits{0.05, 500};
Orbit zoomed(Orbit orbit, float factor);
/// Moves the orbit so that the scene follows a drag of `pixels`.
Orbit panned(const SceneFrame& scene, Orbit orbit, Vec2f pixels, Size2 image);

}  // namespace voxscope
