#include "gpu/segment/segment_table.hpp"

#include "gpu/segment/renumber.hpp"

namespace voxscope {

SegmentTable::SegmentTable(Device& device)
    : device_(device),
      colour_sums_(device),
      shape_sums_(device),
      segments_(device),
      colours_(device),
      ranker_(device),
      host_segments_(device),
      facts_(device) {}

bool SegmentTable::make_room(u32 segments) {
  if (segments <= capacity_) return false;
  capacity_ = grown_capacity(segments);
  return true;
}

SumTables SegmentTable::tables_for(Labeling labeling) {
  colour_sums_.resize(Size3{static_cast<int>(capacity_)});
  shape_sums_.resize(colour_sums_.extent());
  return {colour_sums_.data(), shape_sums_.data(), {labeling.count, capacity_}};
}

Labeling SegmentTable::filter(Labeling labeling, Planes<const u8> planes, const SegmentSettings& settings,
                              Rect area) {
  SumTables tables = tables_for(labeling);
  if (!settings.drop_border) tables.shape = nullptr;
  sum_segments(device_, SumJob<u8>{labeling.labels, planes, tables});
  const Range<u64> areas{static_cast<u64>(settings.min_area),
                         settings.max_area > 0 ? settings.max_area : ~u64{0}};
  return renumber(device_, ranker_, labeling.labels, tables.count,
                  PassesFilters{tables, areas, settings.drop_border, area, planes.size().width}, nullptr);
}

template <class T>
SegmentMap SegmentTable::measure(Labeling labeling, Planes<const T> planes, WhiteLevel white,
                                 DeviceView<const u8> class_mask) {
  const SumTables tables = tables_for(labeling);
  measured_ = tables.count;
  // Cleared once, since rows' padding is published and a frame that overflows reads stale colours.
  if (segments_.resize(colour_sums_.extent())) segments_.clear();
  if (colours_.resize(colour_sums_.extent())) colours_.clear();
  sum_segments(device_, SumJob<T>{labeling.labels, planes, tables});
  for_each_row(device_, kernels::kDescribe, tables.count,
               Describe{tables, class_mask, white, planes.size().width, segments_.data(), colours_.data()});
  return {labeling.labels, colours_.data(), capacity_};
}

template SegmentMap SegmentTable::measure(Labeling, Planes<const u8>, WhiteLevel, DeviceView<const u8>);
template SegmentMap SegmentTable::measure(Labeling, Planes<const u16>, WhiteLevel, DeviceView<const u8>);

void SegmentTable::publish(ThresholdRange threshold, WhiteLevel white) {
  host_segments_.resize(capacity_);
  for_each(device_, kernels::kPublish, {Publish::kThreads},
           Publish{segments_.data(), measured_, host_segments_.target(), threshold, white, facts_.target()});
}

}  // namespace voxscope
