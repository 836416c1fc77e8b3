#include "app/window/calm_camera.hpp"

#include <algorithm>

namespace voxscope {
namespace {

constexpr std::size_t kSecondsRemembered = 6;
constexpr float kLeastShare = 0.4F;  // Of the stage's height and width. Any closer, a figure is a few cubes.
constexpr float kHeadroom = 0.04F, kSlack = 0.06F;
constexpr float kWorthMoving = 0.12F;
constexpr double kLagSeconds = 0.45;

Extent joined(const Extent& a, const Extent& b) {
  return {least_of(a.low, b.low), greatest_of(a.high, b.high)};
}

/// With a margin, and at least kLeastShare wide and high, within the stage.
Extent padded(const Extent& part, float margin) {
  const auto side = [&](float low, float high) {
    const float length = clamped(high - low + 2 * margin, kLeastShare, 1.0F);
    const float start = clamped((low + high - length) / 2, 0.0F, 1 - length);
    return Range<float>{start, start + length};
  };
  const Range<float> x = side(part.low.x, part.high.x), y = side(part.low.y, part.high.y);
  return {{x.low, y.low, part.low.z}, {x.high, y.high, part.high.z}};
}

/// How far the edge of `b` that reaches farthest lies outside `a`.
float overhang(const Extent& a, const Extent& b) {
  return std::max({a.low.x - b.low.x, a.low.y - b.low.y, b.high.x - a.high.x, b.high.y - a.high.y});
}

/// The picture's row that comes to lie on the floor: a body stands there wherever its feet are seen.
float row_of_floor(const Segment& segment, const FrameResult& frame) {
  constexpr std::size_t kLeftHeel = 29;
  const auto bottom = static_cast<float>(frame.analysis->size.height);
  if (!frame.people) return bottom;
  const auto person = std::ranges::find(*frame.people, segment.person, &Person::id);
  if (person == frame.people->end() || (*person)[BodyPart::Pose].size() != kPosePoints) return bottom;
  auto row = static_cast<float>(segment.box.bottom());
  for (const Landmark& foot : std::span((*person)[BodyPart::Pose]).subspan(kLeftHeel))
    row = foot.visibility > 0.5F ? std::max(row, foot.pixel.y) : bottom;
  return std::min(row, bottom);
}

}  // namespace

std::optional<Extent> extent_of_figures(const FrameResult& frame) {
  if (!frame.analysis) return std::nullopt;
  const Vec3f size = extent_of(frame.analysis->size).vec().as<float>();
  std::optional<Extent> all;
  for (const Segment& segment : frame.analysis->segments) {
    const float floor = row_of_floor(segment, frame);
    const Range<Vec3f> box{Vec3i{segment.box.left, segment.box.bottom(), 0}.as<float>(),
                           Vec3i{segment.box.right(), segment.box.top, 0}.as<float>()};
    const Extent own{Vec3f{box.low.x, floor - box.low.y, 0} / size,
                     Vec3f{box.high.x, floor - box.high.y, 0} / size};
    all = joined(all.value_or(own), own);
  }
  return all;
}

Orbit close_up(const SceneFrame& scene, const Extent& part, Size2 picture) {
  if (scene.size.count() == 0 || picture.empty()) return {};
  const Vec3f size = scene.size.vec().as<float>();
  const auto centre_and_distance = [&](const SceneFrame& framed) {
    const Extent box = framed.focus.low == framed.focus.high ? Extent{{}, size} : framed.focus;
    const Vec3f centre = mix(box.low, box.high, 0.5F);
    return std::tuple(centre, length((camera_for(framed, {}, picture).eye - centre) * scene.spacing),
                      length((box.high - centre) * scene.spacing));
  };
  SceneFrame near = scene;
  near.focus = {part.low * size, part.high * size};
  const auto [from, far_distance, radius] = centre_and_distance(scene);
  const auto [to, near_distance, near_radius] = centre_and_distance(near);
  return {.zoom = far_distance / near_distance, .pan = (to - from) * scene.spacing * (1 / radius)};
}

void CalmCamera::aim_at(const Extent& subject, double seconds_passed) {
  const Extent needed = padded(
      {{subject.low.x, subject.low.y, aim_.low.z}, {subject.high.x, subject.high.y, aim_.high.z}}, kHeadroom);
  if (second_age_ += seconds_passed; lately_.empty() || second_age_ >= 1) {
    second_age_ = 0;
    lately_.push_back(needed);
    if (lately_.size() > kSecondsRemembered) lately_.pop_front();
  }
  lately_.back() = joined(lately_.back(), needed);
  Extent covered = needed;
  for (const Extent& second : lately_) covered = joined(covered, second);
  const Extent roomy = padded(covered, kSlack);
  if (overhang(aim_, needed) > 1e-3F || overhang(roomy, aim_) > kWorthMoving) aim_ = roomy;
}

Extent CalmCamera::follow(const std::optional<Extent>& subject, double seconds_passed) {
  if (subject) aim_at(*subject, seconds_passed);
  // Two lags in a row start a move gently, as well as ending it so.
  const auto share = static_cast<float>(1 - std::exp(-seconds_passed / kLagSeconds));
  leading_ = {mix(leading_.low, aim_.low, share), mix(leading_.high, aim_.high, share)};
  // Past this the picture would never be still, and so never be refined.
  const bool has_arrived = std::max(overhang(shown_, aim_), overhang(aim_, shown_)) < 1e-4F;
  if (!has_arrived) shown_ = {mix(shown_.low, leading_.low, share), mix(shown_.high, leading_.high, share)};
  return shown_;
}

}  // namespace voxscope
