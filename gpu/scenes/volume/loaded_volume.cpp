#include "gpu/scenes/volume/loaded_volume.hpp"

#include "core/base/error.hpp"

#include <cmath>

namespace voxscope {

LoadedVolume::LoadedVolume(Device& device, const Volume& volume, int step) : device_(device), step_(step) {
  store_.load(volume, step);
  surveyed_ = Survey(device).of(store_, 1);
}

const Stamped<VolumeSummary>& LoadedVolume::summary(const VolumeSettings& settings) {
  return summary_.get(settings, [&] { return with_levels(surveyed_, settings); });
}

Range<double> LoadedVolume::selected(const Settings& settings) {
  if (settings.segments.range) return *settings.segments.range;
  const float threshold = summary(settings.volume).threshold;
  return settings.segments.contrast.dark ? Range<double>{-HUGE_VAL, std::nextafter(threshold, -HUGE_VALF)}
                                         : Range<double>{threshold, HUGE_VAL};
}

const Stamped<LabeledVolume>& LoadedVolume::objects(const Settings& settings) {
  const SegmentSettings& segments = settings.segments;
  const auto range = settings.volume.has_objects ? std::optional(selected(settings)) : std::nullopt;
  return objects_.get(
      range, segments.connectivity, segments.min_area, segments.max_area, segments.drop_border, [&] {
        if (!range) {
          finder_.reset();
          return LabeledVolume{};
        }
        if (step_ > 1) {
          throw DeviceError(DeviceError::Kind::OutOfMemory,
                            {.stage = "label",
                             .explanation = "out of memory: labeling takes 9 bytes a voxel beside the volume",
                             .remedy = "crop it, or close other programs"});
        }
        ObjectFinder& finder = finder_ ? *finder_ : finder_.emplace(device_);
        const Scalars& stored = store_.values();
        const ArrayView values = ArrayView::of(stored.bytes, stored.size, stored.type);
        const auto [labels, count] = finder.label(values, range, segments.connectivity);
        Objects found{new_stamp(), *range,
                      finder.measure(ArrayView::of(labels, stored.size, VoxelType::U32), values, count)};
        finder.filter(labels, found.rows, segments);
        return LabeledVolume{labels, std::make_shared<const Objects>(std::move(found))};
      });
}

}  // namespace voxscope
