#include "gpu/people/landmark_marks.hpp"

#include <bit>

#include "gpu/device/for_each.hpp"

namespace voxscope {
namespace {

/// Appends the dots of one part, in pixels of the view.
void add_dots(std::vector<Dot>& dots, const std::vector<Landmark>& landmarks, BodyPart part,
              const PictureRequest& request, const Size2 frame, float weight) {
  if (landmarks.empty()) return;
  const auto is_shown = [&](const Landmark& point) {
    return point.visibility > 0.5F &&
           extent_of(frame).contains(floored({point.pixel.x + 0.5F, point.pixel.y + 0.5F, 0}));
  };
  const auto place = [&](const Landmark& point) {
    return Vec3f{point.pixel.x + 0.5F - request.origin.x,
                 (point.pixel.y + 0.5F - request.origin.y) * request.stretch, 0} *
           (1 / request.scale);
  };
  const auto add = [&](Vec3f at, float radius) {
    dots.push_back({{at.x, at.y}, greater(radius * weight, 0.75F)});
  };
  for (const Landmark& point : landmarks)
    if (is_shown(point)) add(place(point), part == BodyPart::Face ? 0.7F : 2);
  for (const auto [from, to] : bones_of(part)) {
    if (!is_shown(landmarks[from]) || !is_shown(landmarks[to])) continue;
    constexpr float kMostDots = 4096;
    const Vec3f start = place(landmarks[from]), end = place(landmarks[to]);
    const auto steps = static_cast<int>(lesser(length(end - start), kMostDots));
    for (int step = 1; step < steps; ++step) add(mix(start, end, static_cast<float>(step) / steps), 1);
  }
}

}  // namespace

void LandmarkMarks::draw(const People& people, const PictureRequest& request, DeviceView<Rgba> target) {
  constexpr std::array<Rgba, kBodyParts.size()> kColours{
      {{80, 255, 140, 255}, {255, 255, 255, 255}, {255, 170, 40, 255}, {60, 200, 255, 255}}};
  const float weight = greater(1.0F, static_cast<float>(lesser(target.extent.x, target.extent.y)) / 480);
  std::vector<Dot> dots;
  std::array<int, kBodyParts.size() + 1> firsts{};
  for (std::size_t part = 0; part < kBodyParts.size(); ++part) {
    for (const Person& person : people.slots)
      add_dots(dots, person.parts[part], kBodyParts[part], request, people.keys.size(), weight);
    firsts[part + 1] = static_cast<int>(dots.size());
  }
  if (firsts.back() > dots_.extent().x) dots_.resize(Size3{static_cast<int>(std::bit_ceil(dots.size()))});
  copy(device_, dots_.view().crop({0, 0, firsts.back(), 1}), packed(dots.data(), {firsts.back()}));
  device_.synchronise();
  for (std::size_t part = 0; part < kBodyParts.size(); ++part) {
    for_each(device_, kernels::kLandmarks, {firsts[part + 1] - firsts[part]},
             PaintDot{dots_.data() + firsts[part], kColours[part], target});
  }
}

}  // namespace voxscope
