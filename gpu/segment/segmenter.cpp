#include "gpu/segment/segmenter.hpp"

namespace voxscope {

Segmenter::Segmenter(Device& device)
    : filters_(device, device), masker_(device), components_(device), merger_(device), table_(device) {}

void Segmenter::next_frame() {
  std::apply([](auto&... filter) { (filter.next_frame(), ...); }, filters_);
  masker_.next_frame();
}

void Segmenter::forget_history() {
  std::apply([](auto&... filter) { (filter.forget(), ...); }, filters_);
  masker_.forget();
}

Labeling Segmenter::find_regions(const Channels& channels, const SegmentSettings& settings, Rect area) {
  return channels.with_stored([&]<class T>(Planes<const T> planes) {
    const Planes<const T> filtered =
        std::get<NoiseFilter<T>>(filters_).run(planes, channels.white(), settings);
    const Labeling fine = components_.of_regions(filtered, settings.tolerance, area, settings.connectivity);
    return merged_ ? merger_.run(fine, filtered, channels.white(), settings.merge, area.size().area()) : fine;
  });
}

void Segmenter::run(const Channels& channels, const SegmentSettings& settings) {
  const Rect frame = whole(channels.size());
  const Rect area = settings.roi.empty() ? frame : intersection(settings.roi, frame);
  const bool regions = settings.mode == SegmentMode::Regions;
  merged_ = regions && settings.merge > 0 && !area.empty();
  filtered_ = settings.min_area > 1 || settings.max_area > 0 || settings.drop_border;

  const DeviceView<const u8> mask = regions ? DeviceView<const u8>{} : masker_.run(channels, settings, area);
  Labeling labeling = regions ? find_regions(channels, settings, area)
                              : components_.of_mask(mask, area, settings.connectivity);
  if (filtered_) labeling = table_.filter(labeling, channels.shown(), settings, area);

  const DeviceView<const u8> class_mask =
      settings.mode == SegmentMode::Classes ? mask : DeviceView<const u8>{};
  map_ = channels.with_stored(
      [&](auto planes) { return table_.measure(labeling, planes, channels.white(), class_mask); });
  table_.publish(settings.mode == SegmentMode::Threshold ? masker_.threshold_range() : ThresholdRange{},
                 channels.white());
}

bool Segmenter::collect(Analysis& analysis) {
  if (merged_ && merger_.make_room(components_.count())) return false;
  const u32 unfiltered = merged_ ? merger_.count() : components_.count();
  if (table_.make_room(unfiltered)) return false;

  const std::span<const Segment> segments =
      table_.published(filtered_ ? table_.filtered_count() : unfiltered);
  analysis.size = map_.labels.size();
  analysis.segments.assign(segments.begin(), segments.end());
  analysis.range = table_.facts().range;
  analysis.white_level = static_cast<int>(table_.facts().white_level);
  return true;
}

}  // namespace voxscope
