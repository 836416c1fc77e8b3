#include "gpu/segment/segmenter.hpp"

namespace voxscope {

Segmentation Segmenter::run(const ModeInput& input) {
  const Channels& channels = input.channels;
  const SegmentSettings& settings = input.settings;
  Mode& mode = modes_.use(settings.mode, [&] { return kind_of(settings.mode).make(device_); });
  Found found = mode.find(input, components_);
  if (settings.min_area > 1 || settings.max_area > 0 || settings.drop_border)
    found.labeling = table_.filter(std::move(found.labeling), channels.shown(), settings, input.area());
  Segmentation measured = channels.with_stored([&](auto planes) {
    return table_.measure(found.labeling, planes, channels.white(), found.class_mask);
  });
  table_.publish(measured, found.threshold, channels.white());
  return measured;
}

}  // namespace voxscope
