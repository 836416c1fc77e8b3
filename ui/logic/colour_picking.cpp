#include "ui/logic/colour_picking.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <string>

namespace voxscope::ui {
namespace {

constexpr int kGreySaturation = 45;  // Below this, and in the dark, hue is mostly noise.
constexpr int kDarkValue = 40;

/// Ends on each axis. A hue range that wraps runs on past 179, or starts below 0.
using Spans = std::array<Range<int>, 3>;

bool is_hue(ColourSpace space, int axis) { return space == ColourSpace::Hsv && axis == 0; }
int wrapped(int hue) { return ((hue % kHues) + kHues) % kHues; }
/// The same hue, within half a turn of `centre`.
int hue_near(int hue, int centre) { return centre + wrapped(hue - centre + kHues / 2) - kHues / 2; }
int middle(Range<int> span) { return (span.low + span.high) / 2; }

Spans spans_of(const ColourBox& box) {
  Spans spans{{{box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}}};
  if (is_hue(box.space, 0) && box.low.x > box.high.x) spans[0].high += kHues;
  return spans;
}

ColourBox box_of(ColourSpace space, Spans spans) {
  for (int axis = 0; axis < 3; ++axis) {
    auto& [low, high] = spans[axis];
    const bool wraps = is_hue(space, axis) && high - low < kHues - 1;
    low = wraps ? wrapped(low) : (is_hue(space, axis) ? 0 : std::clamp(low, 0, 255));
    high = wraps ? wrapped(high) : (is_hue(space, axis) ? kHues - 1 : std::clamp(high, 0, 255));
  }
  return {space, {spans[0].low, spans[1].low, spans[2].low}, {spans[0].high, spans[1].high, spans[2].high}};
}

std::vector<Vec3i> coordinates_of(ColourSpace space, std::span<const Rgba> samples) {
  constexpr std::size_t kEnough = 20000;
  std::vector<Vec3i> points;
  for (std::size_t i = 0; i < samples.size(); i += samples.size() / kEnough + 1) {
    points.push_back(to_space(space, samples[i]));
  }
  return points;
}

int mean_hue(std::span<const Vec3i> points) {
  constexpr double kRadians = 2 * std::numbers::pi / kHues;
  double x = 0;
  double y = 0;
  for (const Vec3i& point : points) {
    x += std::cos(point.x * kRadians);
    y += std::sin(point.x * kRadians);
  }
  return static_cast<int>(std::lround(std::atan2(y, x) / kRadians));
}

/// Where the points lie, leaving out a twentieth at each end: a drag catches some background.
Spans extent_of(ColourSpace space, std::span<const Vec3i> points, int hue_centre) {
  Spans spans;
  std::vector<int> values(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(points, values.begin(), [&](Vec3i point) {
      return is_hue(space, axis) ? hue_near(point.x, hue_centre) : point[axis];
    });
    std::ranges::sort(values);
    const std::size_t strays = values.size() / 20;
    spans[axis] = {values[strays], values[values.size() - 1 - strays]};
  }
  return spans;
}

Range<int> padded(Range<int> span, int margin) { return {span.low - margin, span.high + margin}; }

Vec3i centre_of(ColourSpace space, std::span<const Rgba> samples) {
  const std::vector<Vec3i> points = coordinates_of(space, samples);
  const Spans spans = extent_of(space, points, mean_hue(points));
  return {is_hue(space, 0) ? wrapped(middle(spans[0])) : middle(spans[0]), middle(spans[1]),
          middle(spans[2])};
}

std::string colour_name(Vec3i hsv) {
  if (hsv.z < kDarkValue) return "black";
  if (hsv.y < kGreySaturation) return hsv.z > 200 ? "white" : "grey";
  constexpr std::array<std::pair<int, const char*>, 8> kHuesBelow{{{8, "red"},
                                                                   {21, "orange"},
                                                                   {35, "yellow"},
                                                                   {80, "green"},
                                                                   {98, "cyan"},
                                                                   {128, "blue"},
                                                                   {148, "purple"},
                                                                   {170, "pink"}}};
  for (const auto& [limit, name] : kHuesBelow) {
    if (hsv.x < limit) return name;
  }
  return "red";
}

std::string unused_name(const std::string& name, const std::vector<ColourClass>& classes) {
  std::string candidate = name;
  for (int n = 2; std::ranges::count(classes, candidate, &ColourClass::name) > 0; ++n) {
    candidate = name + std::to_string(n);
  }
  return candidate;
}

}  // namespace

const char* channel_name(ColourSpace space, int axis) {
  constexpr std::array<std::array<const char*, 3>, 3> kNames{
      {{"Red", "Green", "Blue"}, {"Hue", "Saturation", "Value"}, {"Lightness", "a", "b"}}};
  return kNames.at(static_cast<std::size_t>(space)).at(axis);
}

ColourBox box_around(ColourSpace space, std::span<const Rgba> samples) {
  const std::vector<Vec3i> points = coordinates_of(space, samples);
  const auto [x, y, z] = extent_of(space, points, mean_hue(points));
  if (space == ColourSpace::Rgb) return box_of(space, {padded(x, 35), padded(y, 35), padded(z, 35)});
  if (space == ColourSpace::Lab) return box_of(space, {padded(x, 60), padded(y, 16), padded(z, 16)});
  if (middle(z) < kDarkValue) return box_of(space, {{{0, kHues}, {0, 255}, padded(z, 25)}});
  if (middle(y) < kGreySaturation) return box_of(space, {{{0, kHues}, padded(y, 25), padded(z, 30)}});
  // Shade scales value and shine washes out saturation, but neither moves hue.
  return box_of(space, {{padded(x, 7),
                         {y.low * 7 / 10, 255},
                         {std::min(z.low, std::max(z.low * 35 / 100, kDarkValue)), 255}}});
}

ColourBox widened(ColourBox box, std::span<const Rgba> samples) {
  Spans spans = spans_of(box);
  const Spans extra = extent_of(box.space, coordinates_of(box.space, samples), middle(spans[0]));
  for (int axis = 0; axis < 3; ++axis) {
    const Range<int> wanted = padded(extra[axis], is_hue(box.space, axis) ? 2 : 6);
    spans[axis] = {std::min(spans[axis].low, wanted.low), std::max(spans[axis].high, wanted.high)};
  }
  return box_of(box.space, spans);
}

ColourBox narrowed(ColourBox box, std::span<const Rgba> samples) {
  std::vector<Vec3i> points = coordinates_of(box.space, samples);
  std::erase_if(points, [&](Vec3i point) { return !box.contains(point); });
  if (points.empty()) return box;
  const Spans spans = spans_of(box);
  const Spans unwanted = extent_of(box.space, points, middle(spans[0]));
  Spans best = spans;
  float most_kept = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Range<int> span = spans[axis];
    const Range<int> cut = padded(unwanted[axis], is_hue(box.space, axis) ? 1 : 3);
    for (const Range<int> rest : {Range<int>{span.low, cut.low - 1}, Range<int>{cut.high + 1, span.high}}) {
      const float kept = static_cast<float>(rest.high - rest.low + 1) / (span.high - span.low + 1);
      if (kept <= most_kept) continue;
      most_kept = kept;
      best = spans;
      best[axis] = rest;
    }
  }
  return box_of(box.space, best);
}

ColourBox converted(const ColourBox& box, ColourSpace space) {
  constexpr int kSteps = 8;
  const Spans spans = spans_of(box);
  const auto at = [&](int axis, int step) {
    const int value = spans[axis].low + (spans[axis].high - spans[axis].low) * step / (kSteps - 1);
    return is_hue(box.space, axis) ? wrapped(value) : value;
  };
  std::vector<Vec3i> points;
  points.reserve(kSteps * kSteps * kSteps);
  for (int i = 0; i < kSteps * kSteps * kSteps; ++i) {
    const Vec3i point{at(0, i % kSteps), at(1, i / kSteps % kSteps), at(2, i / kSteps / kSteps)};
    points.push_back(to_space(space, from_space(box.space, point)));
  }
  return box_of(space, extent_of(space, points, mean_hue(points)));
}

Rgba swatch_of(const ColourBox& box) {
  const auto [x, y, z] = spans_of(box);
  if (box.space != ColourSpace::Hsv) return from_space(box.space, {middle(x), middle(y), middle(z)});
  const bool any_hue = x.high - x.low >= kHues - 1;
  return from_space(box.space, {wrapped(middle(x)), any_hue ? y.low : middle(y), (z.low + 3 * z.high) / 4});
}

int apply_pick(std::vector<ColourClass>& classes, int active, PickMode mode, std::span<const Rgba> samples) {
  const int count = static_cast<int>(classes.size());
  active = std::clamp(active, 0, std::max(count - 1, 0));
  if (samples.empty() || (count == 0 && mode == PickMode::Subtract)) return active;
  if (count > 0 && mode != PickMode::New) {
    ColourBox& box = classes[active].box;
    box = mode == PickMode::Add ? widened(box, samples) : narrowed(box, samples);
    return active;
  }
  const auto holder = std::ranges::find_if(classes, [&](const ColourClass& candidate) {
    return candidate.box.contains(centre_of(candidate.box.space, samples));
  });
  if (holder != classes.end() || count == kMaxClasses) {
    if (holder != classes.end()) active = static_cast<int>(holder - classes.begin());
    classes[active].box = box_around(classes[active].box.space, samples);
    return active;
  }
  const std::string name = unused_name(colour_name(centre_of(ColourSpace::Hsv, samples)), classes);
  classes.push_back({name, box_around(ColourSpace::Hsv, samples)});
  return count;
}

}  // namespace voxscope::ui
