#include "gpu/scenes/volume/loaded_volume.hpp"

#include "core/base/error.hpp"

#include <cmath>

namespace voxscope {

LoadedVolume::LoadedVolume(Device& device, const Volume& volume, int step)
    : device_(device), step_(step), header_(volume.header()) {
  store_.load(volume, step);
  surveyed_ = Survey(device).of(store_, 1);
}

const Stamped<VolumeSummary>& LoadedVolume::summary(const VolumeSettings& settings) {
  return summary_.get(settings, [&] { return with_levels(surveyed_, settings); });
}

std::optional<Range<double>> LoadedVolume::selected(const Settings& settings) {
  if (settings.segments.range) return settings.segments.range;
  const ContrastSettings& contrast = settings.segments.contrast;
  if (has_ground(contrast) || (contrast.blur > 0 && !settings.volume.threshold)) return std::nullopt;
  const float threshold = summary(settings.volume).threshold;
  return contrast.dark ? Range<double>{-HUGE_VAL, std::nextafter(threshold, -HUGE_VALF)}
                       : Range<double>{threshold, HUGE_VAL};
}

const Stamped<LabeledVolume>& LoadedVolume::objects(const Settings& settings) {
  const SegmentSettings& segments = settings.segments;
  const bool is_wanted = settings.volume.has_objects;
  const auto range = is_wanted ? selected(settings) : std::nullopt;
  const Vec3f sides = proportions_of(header_.header(settings.measure.pixel_size).spacing, header_.size);
  return objects_.get(is_wanted, range, sides, segments, [&] {
    if (!is_wanted) {
      segmenter_.reset();
      return LabeledVolume{};
    }
    if (step_ > 1) {
      throw DeviceError(DeviceError::Kind::OutOfMemory,
                        {.stage = "label",
                         .explanation = "out of memory: labeling takes 9 bytes a voxel beside the volume, "
                                        "filtering 7 more and splitting 26",
                         .remedy = "crop it, or close other programs"});
    }
    if (!segmenter_) segmenter_.emplace(device_);
    const Scalars& stored = store_.values();
    auto [labels, found] = segmenter_->run(
        {ArrayView::of(stored.bytes, stored.size, stored.type), surveyed_.values, range, sides}, segments);
    return LabeledVolume{labels, std::make_shared<const Objects>(std::move(found))};
  });
}

}  // namespace voxscope
