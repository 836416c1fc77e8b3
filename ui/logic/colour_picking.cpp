#include "ui/logic/colour_picking.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <numbers>
#include <numeric>
#include <string>

#include "core/base/error.hpp"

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

bool is_washed_out(Rgba colour) {
  const Vec3i hsv = to_space(ColourSpace::Hsv, colour);
  return hsv.y < kGreySaturation && hsv.z >= kDarkValue;
}

/// A highlight has the lamp's colour, not the object's. A box that reached it would hold every pale thing.
std::vector<Rgba> without_highlights(std::span<const Rgba> samples) {
  std::vector<Rgba> coloured;
  std::ranges::remove_copy_if(samples, std::back_inserter(coloured), is_washed_out);
  return coloured;
}

/// What moving a face of a box would do to a frame, for each place on one axis.
struct Cuts {
  std::vector<i64> pixels;  ///< Those of the box that have this value.
  std::vector<i64> tears;   ///< The pairs of neighbours that a face just above this value would part.
};

/// Indexed from the box's low end on each axis.
std::array<Cuts, 3> cuts_through(const ColourBox& box, const HostImage<Rgba>& frame) {
  constexpr int kEnoughSide = 512;
  const Spans spans = spans_of(box);
  std::array<Cuts, 3> cuts;
  for (int axis = 0; axis < 3; ++axis)
    cuts[axis].pixels = cuts[axis].tears = std::vector<i64>(spans[axis].high - spans[axis].low + 1);
  const auto place_of = [&](int x, int y) -> std::optional<Vec3i> {
    const Vec3i colour = to_space(box.space, frame(x, y));
    if (!box.contains(colour)) return std::nullopt;
    const Vec3i place = colour - box.low;
    return Vec3i{is_hue(box.space, 0) ? wrapped(place.x) : place.x, place.y, place.z};
  };
  const int step = (std::max(frame.size.width, frame.size.height) - 1) / kEnoughSide + 1;
  for (int y = 0; y < frame.size.height; y += step) {
    for (int x = 0; x < frame.size.width; x += step) {
      const std::optional<Vec3i> own = place_of(x, y);
      if (!own) continue;
      const Vec3i left = place_of(std::max(x - step, 0), y).value_or(*own);
      const Vec3i above = place_of(x, std::max(y - step, 0)).value_or(*own);
      for (int axis = 0; axis < 3; ++axis) {
        ++cuts[axis].pixels[(*own)[axis]];
        for (const int other : {left[axis], above[axis]}) {
          ++cuts[axis].tears[std::min((*own)[axis], other)];
          --cuts[axis].tears[std::max((*own)[axis], other)];
        }
      }
    }
  }
  for (Cuts& axis : cuts) std::partial_sum(axis.tears.begin(), axis.tears.end(), axis.tears.begin());
  return cuts;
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
  const std::vector<Rgba> coloured = without_highlights(samples);
  const std::vector<Vec3i> points =
      coordinates_of(space, 2 * coloured.size() > samples.size() ? coloured : samples);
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
  const std::vector<Rgba> coloured = without_highlights(samples);
  if (!is_washed_out(swatch_of(box))) samples = coloured;
  if (samples.empty()) {
    throw Error(
        "That spot has no colour, so the class would take every pale thing. To fill a highlight, raise "
        "Close.");
  }
  Spans spans = spans_of(box);
  const Spans extra = extent_of(box.space, coordinates_of(box.space, samples), middle(spans[0]));
  for (int axis = 0; axis < 3; ++axis) {
    const Range<int> wanted = padded(extra[axis], is_hue(box.space, axis) ? 2 : 6);
    spans[axis] = {std::min(spans[axis].low, wanted.low), std::max(spans[axis].high, wanted.high)};
  }
  return box_of(box.space, spans);
}

ColourBox narrowed(ColourBox box, std::span<const Rgba> samples, const HostImage<Rgba>& frame) {
  // A strip narrower than this many pixels is worth less than the edges that it leaves.
  constexpr i64 kTearCost = 6;
  std::vector<Vec3i> points = coordinates_of(box.space, samples);
  std::erase_if(points, [&](Vec3i point) { return !box.contains(point); });
  if (points.empty()) throw Error("The class does not hold that colour.");
  const Spans spans = spans_of(box);
  const Spans unwanted = extent_of(box.space, points, middle(spans[0]));
  const std::array<Cuts, 3> cuts = cuts_through(box, frame);
  Spans best = spans;
  i64 best_worth = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Range<int> span = spans[axis];
    const std::vector<i64>& pixels = cuts[axis].pixels;
    const auto consider = [&](Range<int> rest, int below_face) {
      const i64 kept =
          std::reduce(pixels.begin() + (rest.low - span.low), pixels.end() - (span.high - rest.high));
      const i64 worth = kept - kTearCost * cuts[axis].tears[below_face - span.low];
      if (worth <= best_worth) return;
      best_worth = worth;
      best = spans;
      best[axis] = rest;
    };
    const Range<int> cut = padded(unwanted[axis], is_hue(box.space, axis) ? 1 : 3);
    for (int end = std::min(cut.low, span.high) - 1; end >= span.low; --end) consider({span.low, end}, end);
    for (int end = std::max(cut.high, span.low) + 1; end <= span.high; ++end)
      consider({end, span.high}, end - 1);
  }
  if (best_worth == 0)
    throw Error("That colour is too like the rest of the class: taking it out would leave only specks.");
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

ColourBox SpaceMemory::switched(const ColourBox& box, ColourSpace space) {
  constexpr std::size_t kMostRemembered = 4 * kMaxClasses;
  const auto known = std::ranges::find(
      forms_, box, [&](const Forms& forms) { return forms.at(static_cast<std::size_t>(box.space)); });
  Forms forms = known != forms_.end() ? *known : Forms{};
  if (known != forms_.end()) forms_.erase(known);
  forms.at(static_cast<std::size_t>(box.space)) = box;
  std::optional<ColourBox>& wanted = forms.at(static_cast<std::size_t>(space));
  const ColourBox result = wanted.value_or(converted(box, space));
  wanted = result;
  forms_.push_front(forms);
  if (forms_.size() > kMostRemembered) forms_.pop_back();
  return result;
}

Rgba swatch_of(const ColourBox& box) {
  const auto [x, y, z] = spans_of(box);
  if (box.space != ColourSpace::Hsv) return from_space(box.space, {middle(x), middle(y), middle(z)});
  const bool any_hue = x.high - x.low >= kHues - 1;
  return from_space(box.space, {wrapped(middle(x)), any_hue ? y.low : middle(y), (z.low + 3 * z.high) / 4});
}

int apply_pick(std::vector<ColourClass>& classes, int active, PickMode mode, std::span<const Rgba> samples,
               const HostImage<Rgba>& frame) {
  const int count = static_cast<int>(classes.size());
  active = std::clamp(active, 0, std::max(count - 1, 0));
  if (samples.empty() || (count == 0 && mode == PickMode::Subtract)) return active;
  if (count > 0 && mode != PickMode::New) {
    ColourBox& box = classes[active].box;
    box = mode == PickMode::Add ? widened(box, samples) : narrowed(box, samples, frame);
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
