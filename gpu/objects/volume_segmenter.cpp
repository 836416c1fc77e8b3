#include "gpu/objects/volume_segmenter.hpp"

#include "gpu/device/histogram.hpp"
#include "gpu/image/otsu.hpp"
#include "gpu/objects/object_steps.hpp"
#include "gpu/objects/volume_steps.hpp"

#include <cmath>

namespace voxscope {

Vec3f proportions_of(Vec3f spacing, Size3 size) {
  constexpr float kFlattest = 64;
  if (size.z == 1) spacing.z = lesser(spacing.x, spacing.y);
  const float shortest = lesser(spacing.x, lesser(spacing.y, spacing.z));
  return shortest > 0 ? least_of(spacing / thrice(shortest), thrice(kFlattest)) : thrice(1.0F);
}

Range<double> VolumeSegmenter::select(const ArrayView& values, Range<double> range) {
  mask_.resize(values.size);
  // A float's ends are rounded to it, as NumPy compares them.
  const Range<double> tested = values.type == VoxelType::F32 ? range.as<float>().as<double>() : range;
  for_each(device_, kernels::kObjectMask, values.size, SelectVoxel{values, tested, mask_.view()},
           values.bytes() + mask_.bytes());
  return range;
}

Range<double> VolumeSegmenter::select_filtered(const Job& job, const ContrastSettings& settings) {
  constexpr int kLevels = 65536;
  const Size3 size = job.values.size;
  const auto [least, greatest] = job.extremes.as<double>();
  const double scale = greatest > least ? (kLevels - 1) / (greatest - least) : 1;
  const bool is_grounded = has_ground(settings), inverts = settings.dark && is_grounded;
  for_each(device_, kernels::kObjectMask, size,
           SpreadVoxel{job.values, inverts ? greatest : least, inverts ? -scale : scale,
                       contrast_.start(size, job.sides)},
           job.values.bytes());
  contrast_.apply(settings);

  const double zero = is_grounded ? 0 : least;
  Range<double> levels;
  if (job.range) {
    levels = {std::rint((job.range->low - zero) * scale), std::rint((job.range->high - zero) * scale)};
  } else {
    bins_.resize(Size3{kLevels});
    histogram(device_, size, BinSpread{contrast_.values()}, bins_);
    const int upper = greater(Otsu::upper_class_of(download(device_, bins_.view())), 1);
    levels = settings.dark && !is_grounded
                 ? Range<double>{-HUGE_VAL, upper - 1.0}
                 : Range<double>{1.0 * divide_up(upper * threshold_percent(settings), 100), HUGE_VAL};
  }
  select(ArrayView::of(contrast_.values(), size, VoxelType::U16), levels);
  if (settings.half_height > 0) contrast_.keep_upper_half(settings.half_height, mask_.view());
  return job.range.value_or(Range<double>{zero + levels.low / scale, zero + levels.high / scale});
}

void VolumeSegmenter::fill_holes(int connectivity) {
  // A gap that objects join across is one that the background cannot pass.
  const auto [pieces, count] = finder_.label(mask(), Range<double>{0, 0}, connectivity > 6 ? 6 : 26);
  is_open_.resize(Size3{static_cast<int>(count) + 1});
  is_open_.clear();
  for (const bool fills : {false, true})
    for_each(device_, kernels::kObjectMask, mask_.extent(),
             FillCavities{pieces, is_open_.data(), fills, mask_.view()}, 5 * mask_.bytes());
}

VolumeSegmenter::Result VolumeSegmenter::run(const Job& job, const SegmentSettings& settings) {
  const Size3 size = job.values.size;
  check_label_size(size);
  Objects objects{new_stamp()};
  ObjectFinder::Labeled labeled;
  if (!filters(settings.contrast) && !settings.fill_holes && settings.split == 0) {
    objects.range = job.range.value();
    labeled = finder_.label(job.values, job.range, settings.connectivity);
  } else {
    objects.range = filters(settings.contrast) ? select_filtered(job, settings.contrast)
                                               : select(job.values, job.range.value());
    if (settings.fill_holes) fill_holes(settings.connectivity);
    if (settings.split == 0) {
      labeled = finder_.label(mask(), std::nullopt, settings.connectivity);
    } else {
      const Labeling parts = watershed_.split(mask_.view(), {0, 0, size.x, size.y}, settings.connectivity,
                                              settings.split, job.sides);
      device_.synchronise();
      labeled = {parts.labels, parts.host_count->value()};
    }
  }
  objects.rows =
      finder_.measure(ArrayView::of(labeled.labels, size, VoxelType::U32), job.values, labeled.count);
  finder_.filter(labeled.labels, objects.rows, settings);
  return {labeled.labels, std::move(objects)};
}

}  // namespace voxscope
