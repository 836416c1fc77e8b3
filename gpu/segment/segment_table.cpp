#include "gpu/segment/segment_table.hpp"

#include <utility>

#include "gpu/segment/renumber.hpp"

namespace voxscope {

Analysis Segmentation::analysis() const {
  const auto rows_of = [&]<class Row>(const std::shared_ptr<const Readback<Row>>& table) {
    if (!table) return std::vector<Row>();
    return std::vector<Row>(table->values().begin(),
                            table->values().begin() + demands.back().wanted->value());
  };
  std::vector<Segment> segments = rows_of(rows);
  if (!people.empty())
    for (Segment& segment : segments) segment.person = people.at(std::exchange(segment.class_index, -1));
  return {.stamp = new_stamp(),
          .size = map.labels.size(),
          .segments = std::move(segments),
          .range = facts->value().range,
          .white_level = static_cast<int>(facts->value().white_level),
          .depths = rows_of(depths),
          .has_depth = depths != nullptr,
          .camera = camera,
          .details = {outlines != nullptr, intensities != nullptr},
          .outlines = rows_of(outlines),
          .intensities = rows_of(intensities),
          .mask_values = mask_values ? std::optional(rows_of(mask_values)) : std::nullopt,
          .splits_noise = facts->value().splits_noise,
          .clips_floats = facts->value().clips_floats};
}

SumTables SegmentTable::tables_for(const Labeling& labeling) {
  const bool were_clear = std::exchange(sums_are_clear_, false);
  const Size3 rows{static_cast<int>(capacity_.rows())};
  if (colour_sums_.resize(rows) || !were_clear) colour_sums_.clear();
  if (shape_sums_.resize(rows) || !were_clear) shape_sums_.clear();
  return {colour_sums_.data(), shape_sums_.data(), {labeling.count, capacity_.rows()}};
}

Labeling SegmentTable::filter(Labeling labeling, Planes<const u8> planes, const SegmentSettings& settings,
                              Rect area, Margins margins) {
  SumTables tables = tables_for(labeling);
  if (!settings.aspect && !settings.fill) tables.shape = nullptr;
  sum_segments(device_, SumJob<u8>{labeling.labels, planes, tables});
  if (settings.drop_border)
    for_each(device_, kernels::kArea, labeling.labels.extent,
             MarkBorder{labeling.labels, area, settings.arena, margins, tables});
  const Range<u64> areas{static_cast<u64>(greater(settings.min_area, 1)),
                         settings.max_area > 0 ? settings.max_area : ~u64{0}};
  constexpr Range<float> kAny{0, 1e9F};
  Labeling kept = renumber(
      device_, ranker_, std::move(labeling), capacity_,
      PassesFilters{tables, areas, static_cast<u32>(settings.animals), settings.aspect.value_or(kAny),
                    settings.fill.value_or(kAny), planes.size().width});
  for_each_row(device_, kernels::kMeasureClear, tables.count, ClearSums{tables});
  sums_are_clear_ = true;
  return kept;
}

template <class T>
Segmentation SegmentTable::measure(const Labeling& labeling, Planes<const T> planes, WhiteLevel white,
                                   DeviceView<const u8> class_mask) {
  const SumTables tables = tables_for(labeling);
  measured_ = tables.count;
  // Cleared once, since rows' padding is published and a frame that overflows reads stale colours.
  if (segments_.resize(colour_sums_.extent())) segments_.clear();
  if (colours_.resize(colour_sums_.extent())) colours_.clear();
  sum_segments(device_, SumJob<T>{labeling.labels, planes, tables});
  for_each_row(device_, kernels::kDescribe, tables.count,
               Describe{tables, class_mask, white, planes.size().width, segments_.data(), colours_.data()});
  sums_are_clear_ = true;
  Segmentation measured{{labeling.labels, colours_.data(), capacity_.rows()}, labeling.demands};
  measured.demands.push_back(capacity_.demand(labeling.host_count));
  return measured;
}

template Segmentation SegmentTable::measure(const Labeling&, Planes<const u8>, WhiteLevel,
                                            DeviceView<const u8>);
template Segmentation SegmentTable::measure(const Labeling&, Planes<const u16>, WhiteLevel,
                                            DeviceView<const u8>);

void SegmentTable::publish(Segmentation& measured, ThresholdRange threshold, WhiteLevel white,
                           const u32* clipped) {
  const auto rows = host_segments_.take(device_);
  const auto facts = facts_.take(device_);
  rows->resize(measured_.capacity);
  for_each(device_, kernels::kPublish, {PublishRows::kThreads},
           Publish{PublishRows::of(segments_.data(), measured_, rows->target()), threshold, white, clipped,
                   facts->target()});
  measured.rows = rows;
  measured.facts = facts;
}

}  // namespace voxscope
