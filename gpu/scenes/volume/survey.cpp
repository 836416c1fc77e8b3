#include "gpu/scenes/volume/survey.hpp"

#include <numeric>

#include "gpu/device/histogram.hpp"
#include "gpu/image/otsu.hpp"

namespace voxscope {
namespace {

/// The bin below which `share` of the voxels from `first` up to `end` lie.
int quantile_bin(const Histogram& histogram, int first, int end, double share) {
  double wanted = share * std::accumulate(histogram.begin() + first, histogram.begin() + end, 0.0);
  int bin = first;
  for (; bin < end - 1 && wanted > histogram[bin]; ++bin) wanted -= histogram[bin];
  return bin;
}

}  // namespace

VolumeSummary Survey::of(const VolumeStore& store, int step) {
  const Scalars& values = store.values();
  VolumeSummary summary{.has_palette = store.palette() != nullptr};
  extremes_.clear();
  for_each(device_, kernels::kVolumeExtremes, {values.size.x, values.size.y},
           FindExtremes{values, step, extremes_.data()});
  const std::vector<u32> extremes = download(device_, extremes_.view());
  if (extremes[0] != 0) summary.values = {from_ordered_bits(~extremes[1]), from_ordered_bits(extremes[0])};
  histogram(device_, {values.size.x, values.size.y, divide_up(values.size.z, step)},
            BinScalars{values, step, summary.values}, bins_);
  std::ranges::copy(download(device_, bins_.view()), summary.histogram.begin());
  return summary;
}

VolumeSummary with_levels(VolumeSummary summary, const VolumeSettings& settings) {
  const auto value_at = [&](float bin) {
    return std::lerp(summary.values.low, summary.values.high, bin / 256);
  };
  const int split = Otsu::upper_class_of(summary.histogram);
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
  return summary;
}

}  // namespace voxscope
