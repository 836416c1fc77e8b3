#include "core/settings/viewpoint.hpp"

#include <algorithm>
#include <numbers>

namespace voxscope {
namespace {

constexpr float kRadiansADegree = std::numbers::pi_v<float> / 180;
constexpr float kFieldOfView = 30;
constexpr float kSteepestPitch = 89;
constexpr float kMargin = 1.08F;

Vec3f up_of(const SceneFrame& scene) { return scene.upright.at(scene.z_up ? 2 : 1); }
Range<Vec3f> focus_of(const SceneFrame& scene) {
  return scene.focus.low == scene.focus.high ? Range<Vec3f>{{}, scene.size.vec().as<float>()} : scene.focus;
}
Vec3f half_extent(const SceneFrame& scene) {
  return (focus_of(scene).high - focus_of(scene).low) * scene.spacing * 0.5F;
}
float half_height(float fov_degrees) { return std::tan(fov_degrees * kRadiansADegree / 2); }

struct Axes {
  Vec3f back, right, up;
};

Axes axes_looking_back(Vec3f back, Vec3f up) {
  const Vec3f right = normalised(cross(up, back));
  return {back, right, cross(back, right)};
}

Axes axes_of(const SceneFrame& scene, const Orbit& orbit) {
  const float pitch = clamped(scene.home_pitch + orbit.pitch, -kSteepestPitch, kSteepestPitch);
  return axes_looking_back(scene.direction(scene.home_yaw + orbit.yaw, pitch), up_of(scene));
}

/// How far the eye stands so that, from the home direction, every corner of the box is in the image.
float fitting_distance(const SceneFrame& scene, Size2 image) {
  const Axes axes = axes_of(scene, {});
  const float tan_y = half_height(kFieldOfView) / kMargin;
  const float tan_x = tan_y * image.width / image.height;
  float distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [corner](int bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
    const Vec3f point = half_extent(scene) * Vec3f{side(1), side(2), side(4)};
    const float needed =
        greater(std::abs(dot(point, axes.right)) / tan_x, std::abs(dot(point, axes.up)) / tan_y);
    distance = greater(distance, needed + dot(point, axes.back));
  }
  return distance / scene.home_zoom;
}

}  // namespace

Vec3f SceneFrame::direction(float yaw, float pitch) const {
  const float level = std::cos(pitch * kRadiansADegree);
  const float side = level * std::sin(yaw * kRadiansADegree);
  const float front = level * std::cos(yaw * kRadiansADegree);
  const float rise = std::sin(pitch * kRadiansADegree);
  const Vec3f along = z_up ? Vec3f{side, -front, rise} : Vec3f{side, rise, front};
  return upright[0] * along.x + upright[1] * along.y + upright[2] * along.z;
}

std::array<int, 3> SceneFrame::upright_axes() const {
  std::array<int, 3> order{0, 1, 2}, best = order;
  const auto fit = [&](const std::array<int, 3>& axes) {
    return std::abs(upright[0][axes[0]]) + std::abs(upright[1][axes[1]]) + std::abs(upright[2][axes[2]]);
  };
  while (std::ranges::next_permutation(order).found)
    if (fit(order) > fit(best)) best = order;
  return best;
}

std::optional<Vec2f> RayCamera::project(Vec3f point) const {
  // Cramer's rule on offset = depth * (corner + right * x + down * y).
  const Vec3f offset = point - eye;
  const float volume = dot(corner, cross(right, down));
  const float depth = dot(offset, cross(right, down));
  if (depth * volume <= 0) return std::nullopt;
  return Vec2f{dot(corner, cross(offset, down)) / depth, dot(corner, cross(right, offset)) / depth};
}

RayCamera look_at(Vec3f eye, Vec3f target, Vec3f up, float vertical_fov_degrees, Size2 image) {
  const Axes axes = axes_looking_back(normalised(eye - target), up);
  const float pixel = 2 * half_height(vertical_fov_degrees) / image.height;
  const Vec3f right = axes.right * pixel;
  const Vec3f down = axes.up * -pixel;
  return {eye, axes.back * -1 - right * (image.width / 2.0F) - down * (image.height / 2.0F), right, down,
          pixel};
}

RayCamera camera_for(const SceneFrame& scene, const Orbit& orbit, Size2 image) {
  const Vec3f back = axes_of(scene, orbit).back;
  const Vec3f target =
      focus_of(scene).low * scene.spacing + half_extent(scene) + orbit.pan * length(half_extent(scene));
  const Vec3f eye = target + back * (fitting_distance(scene, image) / orbit.zoom);
  const RayCamera camera = look_at(back, {}, up_of(scene), kFieldOfView, image);
  return {eye / scene.spacing, camera.corner / scene.spacing, camera.right / scene.spacing,
          camera.down / scene.spacing, camera.pixel_angle};
}

Orbit turned(const SceneFrame& scene, Orbit orbit, float yaw, float pitch) {
  orbit.yaw = std::remainder(orbit.yaw + yaw, 360.0F);
  orbit.pitch =
      clamped(orbit.pitch + pitch, -kSteepestPitch - scene.home_pitch, kSteepestPitch - scene.home_pitch);
  return orbit;
}

float yaw_after(Swing swing, double seconds) {
  constexpr double kSwayDegrees = 18;
  const double turns = std::remainder(seconds / period_of(swing), 1.0);
  if (swing == Swing::Sway) return static_cast<float>(kSwayDegrees * std::sin(2 * std::numbers::pi * turns));
  return swing == Swing::Turn ? static_cast<float>(360 * turns) : 0;
}

Orbit zoomed(Orbit orbit, float factor) {
  orbit.zoom =
      clamped(orbit.zoom * factor, static_cast<float>(kZoomLimits.low), static_cast<float>(kZoomLimits.high));
  return orbit;
}

Orbit panned(const SceneFrame& scene, Orbit orbit, Vec2f pixels, Size2 image) {
  if (scene.size.count() == 0 || image.empty()) return orbit;
  const Axes axes = axes_of(scene, orbit);
  const float pixel =
      fitting_distance(scene, image) / orbit.zoom * 2 * half_height(kFieldOfView) / image.height;
  orbit.pan = orbit.pan + (axes.up * pixels.y - axes.right * pixels.x) * (pixel / length(half_extent(scene)));
  return orbit;
}

}  // namespace voxscope
