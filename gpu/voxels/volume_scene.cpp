#include "gpu/voxels/volume_scene.hpp"

#include <limits>
#include <numeric>

#include "gpu/device/histogram.hpp"
#include "gpu/segment/otsu.hpp"

namespace voxscope {
namespace {

/// A live stack is surveyed every frame, so only about this many of its slices are.
constexpr int kSurveyedSlices = 8;

/// The first bin of Otsu's upper class, or 0 if all values are alike.
int otsu_bin(const Histogram& histogram) {
  std::array<Otsu::Part, Otsu::kParts> parts{};
  Range<int> upper;
  for (const auto step : Otsu::kSteps) {
    for (int part = 0; part < Otsu::kParts; ++part)
      Otsu{step, histogram.data(), 1, parts.data(), &upper}(part);
  }
  return upper.low;
}

/// The bin below which `share` of the voxels from `first` up to `end` lie.
int quantile_bin(const Histogram& histogram, int first, int end, double share) {
  double wanted = share * std::accumulate(histogram.begin() + first, histogram.begin() + end, 0.0);
  int bin = first;
  for (; bin < end - 1 && wanted > histogram[bin]; ++bin) wanted -= histogram[bin];
  return bin;
}

/// Fills in the threshold and levels: the settings' own, or what shows the body without its background.
void choose_levels(VolumeSummary& summary, const VolumeSettings& settings) {
  const auto value_at = [&](float bin) {
    return std::lerp(summary.values.low, summary.values.high, bin / 256);
  };
  const int split = otsu_bin(summary.histogram);
  const int background = quantile_bin(summary.histogram, 0, split, 0.75);
  const int brightest = quantile_bin(summary.histogram, split, 256, 0.995);
  Range<float> levels{value_at(static_cast<float>(background)), value_at(static_cast<float>(brightest + 1))};
  float threshold = value_at(static_cast<float>(split));
  if (summary.values.low == summary.values.high) {
    // One value throughout is a solid block, unless it is 0.
    threshold = summary.values.high == 0 ? 1 : summary.values.high;
    levels = {lesser(0.0F, threshold - 1), threshold};
  }
  summary.threshold = summary.has_palette ? 1 : settings.threshold.value_or(threshold);
  summary.levels = settings.levels.value_or(levels);
}

VoxelBox clipped(Size3 size, const std::array<Range<float>, 3>& clip) {
  const auto at = [&](int axis, float part) {
    return static_cast<int>(std::lround(clamped(part, 0.0F, 1.0F) * static_cast<float>(size.vec()[axis])));
  };
  const auto high = [&](int axis) { return at(axis, greater(clip[axis].low, clip[axis].high)); };
  return {{at(0, clip[0].low), at(1, clip[1].low), at(2, clip[2].low)}, {high(0), high(1), high(2)}};
}

}  // namespace

void VolumeScene::survey(int step) {
  const Scalars& values = store_.values();
  extremes_.clear();
  for_each(device_, kernels::kVolumeExtremes, {values.size.x, values.size.y},
           FindExtremes{values, step, extremes_.data()});
  const std::vector<u32> extremes = download(device_, extremes_.view());
  summary_.values = extremes[0] == 0
                        ? Range<float>{}
                        : Range<float>{from_ordered_bits(~extremes[1]), from_ordered_bits(extremes[0])};
  histogram(device_, {values.size.x, values.size.y, divide_up(values.size.z, step)},
            BinScalars{values, step, summary_.values}, bins_);
  std::ranges::copy(download(device_, bins_.view()), summary_.histogram.begin());
  summary_.has_palette = store_.palette() != nullptr;
}

VolumeVoxels VolumeScene::build(OctreeBuilder& builder, const Volume& volume, int reduction,
                                const VolumeSettings& settings) {
  if (!loaded_) {
    store_.load(volume, reduction);
    survey(1);
    loaded_ = true;
  }
  return build(builder, settings);
}

VolumeVoxels VolumeScene::build(OctreeBuilder& builder, const SceneInput& input,
                                const VolumeSettings& settings) {
  store_.stack(input, settings.stack);
  survey(divide_up(store_.values().size.z, kSurveyedSlices));
  return build(builder, settings);
}

VolumeVoxels VolumeScene::build(OctreeBuilder& builder, const VolumeSettings& settings) {
  choose_levels(summary_, settings);
  const Scalars& values = store_.values();
  const VoxelBox kept = clipped(values.size, settings.clip);
  const VolumeMode mode = summary_.has_palette ? VolumeMode::Surface : settings.mode;
  const float least = mode == VolumeMode::Surface
                          ? summary_.threshold
                          : std::nextafter(summary_.levels.low, std::numeric_limits<float>::max());
  return {builder.build(values.size, VolumeShape{values, kept, least}),
          store_.frame(),
          values,
          kept,
          store_.palette(),
          mode,
          summary_.levels,
          settings.colour_map,
          settings.opacity};
}

}  // namespace voxscope
