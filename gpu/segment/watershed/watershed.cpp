#include "gpu/segment/watershed/watershed.hpp"

#include "gpu/segment/watershed/basin_pixels.hpp"
#include "gpu/segment/watershed/distance_pixels.hpp"

#include <cmath>

namespace voxscope {

DeviceView<const u32> Watershed::distances(DeviceView<const u8> mask, Rect area) {
  const Size2 size = mask.size();
  gaps_.resize(in_spans(size, kWordPixels));
  along_rows_.resize(size);
  minima_.resize(Size2{size.width, divide_up(size.height, kBandRows)});
  heights_.resize(size);
  for_each(device_, kernels::kDistanceRows, gaps_.extent(), FindGaps{mask, area, gaps_.view()}, size.area());
  for_each(device_, kernels::kDistanceRows, in_spans(size, RowDistances::kSpan),
           RowDistances{gaps_.view(), along_rows_.view()}, along_rows_.bytes());
  for_each(device_, kernels::kDistanceColumns, minima_.extent(),
           BandMinima{along_rows_.view(), minima_.view()}, along_rows_.bytes());
  for_each(device_, kernels::kDistanceColumns, mask.extent,
           ColumnSearch{along_rows_.view(), minima_.view(), area, heights_.view()},
           along_rows_.bytes() + heights_.bytes());
  return heights_.view();
}

Labeling Watershed::split(DeviceView<const u8> mask, Rect area, int connectivity, int readiness) {
  // Enough for 4,096 peaks in one segment at the least. In practice a round leaves a quarter of them.
  constexpr int kRounds = 12;
  const double dip = 0.7 * std::exp2((50 - readiness) / 12.5);
  const DeviceView<const u32> heights = distances(mask, area);
  const int stride = round_up(mask.extent.x, kWordPixels);
  const int pixels = stride * mask.extent.y;
  for (Buffer<u32>* buffer : {&parents_, &list_}) buffer->resize(Size3{pixels});
  claims_.resize(Size3{pixels});
  firsts_.resize(Size3{pixels / kWordPixels});
  labels_.resize(mask.extent);
  listed_.clear();
  firsts_.clear();

  const Basins basins{mask,
                      heights,
                      stride,
                      connectivity == 8,
                      static_cast<u32>(std::ceil(dip * kHeightOne)),
                      parents_.data(),
                      claims_.data()};
  const auto on_ridges = [&](JoinBasins::Step step) {
    for_each_row(device_, kernels::kJoinBasins, {listed_.data(), static_cast<u32>(pixels)},
                 JoinBasins{basins, list_.data(), step, firsts_.data()});
  };
  for_each(device_, kernels::kClimb, mask.extent, Climb{basins}, 2 * heights_.bytes());
  for_each(device_, kernels::kClimb, mask.extent, ReachPeak{basins}, 2 * heights_.bytes());
  for_each(device_, kernels::kClimb, mask.extent, ListRidges{basins, list_.data(), listed_.data()},
           2 * heights_.bytes());
  for (int round = 0; round < kRounds; ++round) {
    on_ridges(JoinBasins::Step::Claim);
    on_ridges(JoinBasins::Step::Join);
  }
  for_each(device_, kernels::kWriteBasins, mask.extent, FindFirstPixel{basins}, 2 * heights_.bytes());
  on_ridges(JoinBasins::Step::MarkFirst);
  const Ranks ranks = ranker_.run(kernels::kRankBasins, firsts_.extent().x, ChooseFirsts{firsts_.data()});
  for_each(device_, kernels::kWriteBasins, mask.extent, WriteBasins{basins, ranks, labels_.view()},
           3 * heights_.bytes());
  return {labels_.view(), ranks.total, ranker_.total()};
}

}  // namespace voxscope
