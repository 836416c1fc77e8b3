#include "gpu/adapt/animal_sizes.hpp"

#include "gpu/adapt/object_scale.hpp"
#include "gpu/adapt/still_blobs.hpp"

#include <cmath>
#include <numbers>

namespace voxscope {
namespace {

/// Areas are in elements.
struct Build {
  float small = 0, large = 0, contrast = 0;
};

std::vector<ObjectSums> by_size(std::vector<ObjectSums> objects) {
  std::ranges::stable_sort(objects, std::greater(), &ObjectSums::voxels);
  return objects;
}

Build build_of(Sketchpad& pad, const EmptyScene& scene, int animals) {
  std::vector<float> small, large, contrast;
  for (const Sketch& difference : scene.differences) {
    const float least = greater(scene.least_contrast, std::ranges::max(difference.values) / 3.0F);
    const std::vector<ObjectSums> objects = by_size(pad.objects(difference, least, {.min_area = 3}));
    if (objects.empty() || 4 * objects.front().voxels > difference.values.size()) continue;
    const std::ptrdiff_t alike = std::ranges::count_if(
        objects, [&](const ObjectSums& object) { return 7 * object.voxels > objects.front().voxels; });
    const ObjectSums& last =
        objects[lesser<std::ptrdiff_t>(animals > 0 ? animals : alike, std::ssize(objects)) - 1];
    large.push_back(static_cast<float>(objects.front().voxels));
    small.push_back(static_cast<float>(last.voxels));
    contrast.push_back(static_cast<float>(peak_of(last)));
  }
  return {quantile_of(small), quantile_of(large), quantile_of(contrast)};
}

/// The part of a difference in which anything stands out.
Sketch busy_part(const Sketch& difference, float least, int margin) {
  Vec3i low = difference.size.vec(), high;
  for (int y = 0; y < difference.size.y; ++y)
    for (int x = 0; x < difference.size.x; ++x)
      if (difference(x, y) >= least) low = least_of(low, {x, y, 0}), high = greatest_of(high, {x, y, 0});
  low = greatest_of(least_of(low, high) - thrice(margin), {});
  high = least_of(high + thrice(margin), difference.size.vec());
  return difference.cropped(low, {high.x - low.x, high.y - low.y});
}

struct Trial {
  float share;  ///< Of the contrast, for the threshold.
  int close;
  float dip;  ///< In pixels. 0: no splitting.
};

/// In the order of preference.
std::vector<Trial> trials_for(int close, float small, float large) {
  // Where one animal dwarfs another, its own pieces would pass for both.
  if (2 * small <= large) return {{0.35F, close, 0}};
  std::vector<Trial> trials;
  for (const float dip : {small / 10, 0.0F, small / 20})
    for (const float share : {0.35F, 0.25F, 0.5F, 0.65F})
      for (const int radius : {close, 0}) trials.push_back({share, radius, dip});
  return trials;
}

/// The frames that do not clearly show the number of animals, counted up to `most`.
int misses_of(Sketchpad& pad, const std::vector<Sketch>& parts, const Trial& trial, const Build& build,
              std::size_t animals, int most) {
  int misses = 0;
  for (auto part = parts.begin(); part != parts.end() && misses < most; ++part) {
    const SegmentSettings steps{
        .split = trial.dip > 0 ? Watershed::readiness_for(greater(trial.dip / part->unit(), 0.5F)) : 0,
        .min_area = static_cast<int>(build.small / 10)};
    const std::vector<ObjectSums> objects = by_size(pad.objects(
        pad.eroded(pad.dilated(*part, trial.close), trial.close), trial.share * build.contrast, steps));
    const bool is_clear =
        objects.size() >= animals && 4.0F * objects[animals - 1].voxels > build.small &&
        (objects.size() == animals || 2 * objects[animals].voxels < objects[animals - 1].voxels);
    misses += is_clear ? 0 : 1;
  }
  return misses;
}

}  // namespace

AnimalSizes animal_sizes(Sketchpad& pad, const EmptyScene& scene, int animals) {
  const Sketch& first = scene.differences.front();
  const Build build = build_of(pad, scene, animals);
  const float element = first.sides.x * first.sides.y;
  const auto diameter_of = [&](float area) {
    return std::sqrt(4 * area * element / std::numbers::pi_v<float>);
  };
  const auto from = [&](float least) {
    return Range<double>{clamped(std::ceil(least / first.level), 1.0F, 65535.0F), 65535};
  };
  const auto quarter = static_cast<int>(scene.picture.view.size.area() / 4);
  const float small = diameter_of(build.small), large = diameter_of(build.large);

  const float noise_blur = small > 0 ? 4.5F * first.unit() * scene.noise / build.contrast : 0;
  SegmentSettings sizes = sizes_for({small > 0 ? small : ObjectScale{}.diameter, noise_blur}, {});
  sizes.contrast.blur = greater(sizes.contrast.blur, std::round(7 * first.unit()) / 10);
  sizes.open = lesser(static_cast<int>(small / 15), kMaxMorphologyRadius);
  sizes.split = 0;
  sizes.contrast.dark = scene.are_dark;
  sizes.contrast.only_brighter = scene.are_bright;
  // What stands still in a single frame may be a stain, and say nothing of the animal that is yet to come.
  const bool is_sure = small > 0 && scene.differences.size() > 1;
  sizes.contrast.flatten = lesser(static_cast<int>(is_sure ? large + 2 : std::sqrt(quarter) / 3 + 1), 1000);
  sizes.max_area =
      is_sure ? static_cast<int>(lesser<double>(greater(6, animals) * build.large * element, quarter))
              : quarter;
  sizes.range = from(greater(scene.least_contrast, scene.brightness / 6));
  if (small == 0) return {sizes};

  std::vector<Sketch> parts;
  parts.reserve(scene.differences.size());
  for (const Sketch& difference : scene.differences)
    parts.push_back(
        pad.filtered(busy_part(difference, build.contrast / 4, 2 + static_cast<int>(large / first.unit())),
                     {.flatten = sizes.contrast.flatten}));
  const int close = clamped(static_cast<int>(std::lround(large / 12)), 1, kMaxMorphologyRadius);
  const std::vector<Trial> trials = trials_for(close, small, large);
  Trial best{trials.front().share, close, 0};
  int fewest = INT32_MAX;
  for (auto trial = trials.begin(); trial != trials.end() && fewest > 0 && animals > 1; ++trial)
    if (const int misses = misses_of(pad, parts, *trial, build, animals, fewest); misses < fewest)
      fewest = misses, best = *trial;
  sizes.range = from(best.share * build.contrast);
  sizes.close = best.close;
  if (best.dip > 0) sizes.split = Watershed::readiness_for(greater(best.dip, first.unit() / 2));
  return {sizes, small};
}

}  // namespace voxscope
