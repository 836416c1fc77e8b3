#include "gpu/segment/segmenter.hpp"

#include "gpu/segment/values/given_masks.hpp"
#include "gpu/segment/values/value_pixels.hpp"

namespace voxscope {

Segmentation Segmenter::run(ModeInput input) {
  const Channels& channels = input.channels;
  const SegmentSettings& settings = input.settings;
  if (input.has_depth_range || !settings.arena.empty() || input.margins.remap.data != nullptr) {
    allowed_.resize(channels.size());
    for_each(device_, kernels::kArea, allowed_.extent(),
             AllowPixel{input.has_depth_range ? input.depth.metres : DeviceView<const float>{},
                        settings.arena, input.margins, allowed_.view()});
    input.allowed = allowed_.view();
  }
  const auto make = (input.masks.data != nullptr ? given_masks_kind() : kind_of(settings.mode)).make;
  Mode& mode = modes_.use(make, [&] { return make(device_); });
  Found found = mode.find(input, components_);
  if (settings.min_area > 1 || settings.max_area > 0 || settings.drop_border || settings.animals > 0 ||
      settings.aspect || settings.fill)
    found.labeling =
        table_.filter(std::move(found.labeling), channels.shown(), settings, input.area(), input.margins);
  Segmentation measured = channels.with_stored([&](auto planes) {
    return table_.measure(found.labeling, planes, channels.white(), found.class_mask);
  });
  table_.publish(measured, found.threshold, channels.white(), channels.clipped());
  if (input.depth.metres.data != nullptr)
    measured.depths = depths_.run(TallyDepth{input.depth.metres}, measured.map.labels, table_.count());
  const DeviceView<const u32> labels = measured.map.labels;
  if (input.details.shape) measured.outlines = outlines_.run(TallyOutline{labels}, labels, table_.count());
  if (input.details.intensity) {
    measured.intensities = channels.with_stored([&]<class T>(Planes<const T> planes) {
      return intensities_.run(TallyIntensity<T>{planes}, labels, table_.count());
    });
  }
  if (found.masks.data != nullptr)
    measured.mask_values = mask_values_.run(TallyMaskValue{found.masks}, labels, table_.count());
  measured.filtered = found.filtered;
  measured.people = std::move(found.people);
  return measured;
}

}  // namespace voxscope
