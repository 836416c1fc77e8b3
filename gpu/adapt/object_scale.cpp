#include "gpu/adapt/object_scale.hpp"

#include "gpu/adapt/sketchpad.hpp"

#include <cmath>
#include <numbers>

namespace voxscope {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

struct RoughScale {
  float diameter = 0;
  Vec3f place;  ///< Of the strongest blob of that size, in the source's pixels.
};

/// A hot pixel would outweigh every object.
Sketch without_lone_peaks(const Sketch& sketch) {
  Sketch calm = sketch;
  const std::size_t row = sketch.size.x;
  const std::vector<u16>& values = sketch.values;
  for (std::size_t at = row; at + row < values.size(); ++at)
    calm.values[at] = lesser(values[at], greater(greater(values[at - 1], values[at + 1]),
                                                 greater(values[at - row], values[at + row])));
  return calm;
}

/// The octave in which a difference of Gaussians answers most. Cubes let contrast count for more than area.
RoughScale rough_scale(Sketchpad& pad, Sketch octave) {
  constexpr int kLeastSide = 12;
  RoughScale best;
  for (double most = 0; lesser(octave.size.x, octave.size.y) >= kLeastSide;
       octave = octave.shrunk(2 * octave.unit())) {
    const float unit = octave.unit();
    const Sketch blobs = pad.filtered(octave, {.band_pass = Range<float>{unit, 2 * unit}});
    const double floor = 2 * octave.noise() * octave.noise_left_by(unit);
    double energy = 0;
    for (const u16 value : blobs.values)
      energy += value > floor ? (value - floor) * (value - floor) * (value - floor) : 0;
    energy /= static_cast<double>(blobs.values.size());
    if (energy <= most) continue;
    most = energy;
    const auto peak = static_cast<int>(std::ranges::max_element(blobs.values) - blobs.values.begin());
    const Size3 size = blobs.size;
    best = {6 * unit,
            Vec3i{peak % size.x, peak / size.x % size.y, peak / size.x / size.y}.as<float>() * blobs.sides};
  }
  return best;
}

/// Enough of a sketch for a trial, around a place.
Sketch part_around(const Sketch& sketch, Vec3f place) {
  const Vec3i part =
      least_of(sketch.size.vec(), sketch.size.z > 1 ? Vec3i{160, 160, 64} : Vec3i{768, 768, 1});
  const Vec3i first = floored(place / sketch.sides) - part / thrice(2);
  return sketch.cropped(least_of(greatest_of(first, {}), sketch.size.vec() - part), {part.x, part.y, part.z});
}

/// Of the object that holds the median element, so that specks hardly count.
float usual_diameter(std::vector<ObjectSums> objects, const Sketch& sketch) {
  std::ranges::sort(objects, {}, &ObjectSums::voxels);
  i64 left = 0;
  for (const ObjectSums& object : objects) left += static_cast<i64>(object.voxels);
  const auto middle = std::ranges::find_if(
      objects, [&](const ObjectSums& object) { return (left -= 2 * static_cast<i64>(object.voxels)) <= 0; });
  const float area = static_cast<float>(middle->voxels) * sketch.sides.x * sketch.sides.y;
  return sketch.size.z > 1 ? std::cbrt(6 * area * sketch.sides.z / kPi) : std::sqrt(4 * area / kPi);
}

float usual_value(const Sketch& sketch, const std::vector<u32>& labels) {
  std::vector<u16> inside;
  for (std::size_t at = 0; at < labels.size(); ++at)
    if (labels[at] != 0) inside.push_back(sketch.values[at]);
  return quantile_of(std::move(inside));
}

float blur_that_leaves(float share, const Sketch& sketch) {
  float sigma = 0.3F;
  while (sigma < kMaxSigma && sketch.noise_left_by(sigma) > share) sigma *= 1.05F;
  return sigma;
}

int whole_size(float size, int least, int most) {
  return static_cast<int>(std::lround(clamped<double>(size, least, most)));
}
float in_tenths(float sigma) { return std::round(10 * lesser(sigma, 1.0F * kMaxSigma)) / 10; }

}  // namespace

SegmentSettings sizes_for(const ObjectScale& scale, const ObjectKind& kind) {
  const float across = scale.diameter;
  const bool is_solid = kind.size.z > 1;
  const float area = is_solid
                         ? kPi / 6 * across * across * across / (kind.sides.x * kind.sides.y * kind.sides.z)
                         : kPi / 4 * across * across;
  const float noise_blur = lesser(scale.noise_blur, across / 6);
  SegmentSettings sizes;
  ContrastSettings& contrast = sizes.contrast;
  contrast.blur = in_tenths(greater(noise_blur, greater(0.6F, across * (is_solid ? 0.05F : 0.025F))));
  // A cube fits between crowded objects less often than a square does, and their necks are less deep.
  contrast.flatten = whole_size(across * (is_solid ? 0.6F : 1.5F), 2, 1000);
  contrast.half_height = whole_size(across * (is_solid ? 0.25F : 0.16F), 2, 64);
  sizes.split = Watershed::readiness_for(is_solid ? 0.015 * across : 0.5 + 0.012 * across);
  sizes.min_area = whole_size(area * (kind.are_movers || kind.are_spots ? 0.4F : (is_solid ? 0.05F : 0.12F)),
                              1, INT32_MAX);
  sizes.max_area = whole_size(area * 25, 1, INT32_MAX);
  sizes.open = whole_size(across / 20, 0, kMaxMorphologyRadius);
  sizes.close = whole_size(across / 30, 0, kMaxMorphologyRadius);
  const float fine = in_tenths(clamped(across / 4.5F, 0.7F, kMaxSigma / 3.0F));
  contrast.band_pass = {fine, in_tenths(3 * fine)};
  if (kind.are_spots) {
    contrast.half_height = whole_size(1.6F * across, 2, 64);
    sizes.split = Watershed::readiness_for(0.07 * across);
  }
  if (kind.are_movers) {
    // The first that is seen may be only half in view.
    contrast.flatten = 0;
    sizes.max_area = static_cast<int>(kind.size.count() / 4);
  }
  // The ground of noise lies about four deviations below its mean, and its peaks five above.
  const float left = Sketch{kind.size, kind.sides}.noise_left_by(contrast.blur);
  if (scale.noise > 0) {
    const double least = 9.0 * scale.noise * left;
    sizes.range =
        is_solid ? Range<double>{least, 3e38} : Range<double>{lesser(std::ceil(least) + 1, 65535.0), 65535};
  }
  return sizes;
}

float slice_step_of(const Sketch& volume) {
  constexpr int kLongest = 16;
  // A blur within the slices makes their noise small, and the same for every pair that is compared.
  Sketch part = part_around(volume, volume.size.vec().as<float>() * 0.5F);
  part.sides = {1, 1, 1000};
  part = Sketchpad().filtered(std::move(part), {.blur = 1});
  const auto change = [&](Vec3i step) {
    double sum = 0, pairs = 0;
    for (int z = 0; z + step.z < part.size.z; ++z)
      for (int y = 0; y + step.y < part.size.y; y += 2)
        for (int x = 0; x + step.x < part.size.x; x += 2, ++pairs)
          sum += std::pow(part(x, y, z) - part(x + step.x, y + step.y, z + step.z), 2);
    return sum / greater(pairs, 1.0);
  };
  const double across = change({0, 0, 1});
  double before = 0;
  for (int lag = 1; lag <= kLongest; ++lag) {
    const double within = (change({lag, 0, 0}) + change({0, lag, 0})) / 2;
    if (within > across) return in_tenths(static_cast<float>(lag - (within - across) / (within - before)));
    before = within;
  }
  return 1;
}

ObjectScale scale_of(const Sketch& sketch, bool are_spots) {
  constexpr float kElementsAcross = 16;                    // At least, where objects are shrunk for a trial.
  constexpr float kWantedClarity = 20, kLeastClarity = 5;  // Contrast over the noise that a blur leaves.
  constexpr int kMostTrials = 4;
  Sketchpad pad;
  const Sketch calm = without_lone_peaks(sketch);
  const ObjectScale none{.noise = sketch.noise() / sketch.level};
  const RoughScale rough = rough_scale(pad, calm);
  if (rough.diameter == 0) return none;
  ObjectScale scale{rough.diameter, rough.diameter / 12};
  for (int trial = 0; trial < kMostTrials; ++trial) {
    const Sketch part = part_around(calm.shrunk(std::floor(scale.diameter / kElementsAcross)), rough.place);
    const float across = scale.diameter / part.unit();
    const SegmentSettings sizes = sizes_for(scale, {are_spots, false, part.size, part.sides});
    const ContrastSettings steps =
        are_spots ? ContrastSettings{.band_pass = sizes.contrast.band_pass}
                  : ContrastSettings{.blur = sizes.contrast.blur,
                                     .flatten = whole_size(1.25F * scale.diameter, 2, 1000)};
    const Sketch heights = pad.filtered(part, steps);
    const std::vector<ObjectSums> objects =
        pad.objects(heights, std::nullopt,
                    {.contrast = {.half_height = greater(sizes.contrast.half_height,
                                                         whole_size(0.3F * scale.diameter, 1, 1000))},
                     .fill_holes = true,
                     .split = Watershed::readiness_for(across * (part.size.z > 1 ? 0.02 : 0.035))});
    if (objects.empty()) return none;
    const float clarity = usual_value(heights, pad.labels()) / part.noise();
    // Clumps and uneven light would let it grow without end.
    const float diameter = lesser(usual_diameter(objects, part), 1.3F * rough.diameter);
    const bool has_settled = std::abs(diameter / scale.diameter - 1) < 0.1F;
    scale = {diameter, blur_that_leaves(clarity / kWantedClarity, part),
             clarity > (are_spots ? kLeastClarity / 2 : kLeastClarity) *
                           part.noise_left_by(are_spots ? steps.band_pass->low : steps.blur)};
    if (has_settled) break;
  }
  return scale.is_seen ? scale : none;
}

}  // namespace voxscope
