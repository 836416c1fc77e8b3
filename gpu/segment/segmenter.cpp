#include "gpu/segment/segmenter.hpp"

namespace voxscope {

Segmentation Segmenter::run(ModeInput input) {
  const Channels& channels = input.channels;
  const SegmentSettings& settings = input.settings;
  if (input.has_depth_range) {
    allowed_.resize(channels.size());
    for_each(device_, kernels::kArea, allowed_.extent(), AllowPixel{input.depth.metres, allowed_.view()});
    input.allowed = allowed_.view();
  }
  Mode& mode = modes_.use(settings.mode, [&] { return kind_of(settings.mode).make(device_); });
  Found found = mode.find(input, components_);
  if (settings.min_area > 1 || settings.max_area > 0 || settings.drop_border)
    found.labeling = table_.filter(std::move(found.labeling), channels.shown(), settings, input.area());
  Segmentation measured = channels.with_stored([&](auto planes) {
    return table_.measure(found.labeling, planes, channels.white(), found.class_mask);
  });
  table_.publish(measured, found.threshold, channels.white());
  if (input.depth.metres.data != nullptr)
    measured.depths = depths_.run(TallyDepth{input.depth.metres}, measured.map.labels, table_.count());
  return measured;
}

}  // namespace voxscope
