#include "gpu/segment/regions/merger.hpp"

#include "gpu/segment/regions/merge_steps.hpp"
#include "gpu/segment/renumber.hpp"

namespace voxscope {
namespace {

/// Each round's share of the final limit. Cheap merges come first, so that the later, costlier ones
/// judge segments whose colours are already well known.
constexpr std::array<float, 6> kRounds{1 / 512.0F, 1 / 32.0F, 1 / 6.0F, 1 / 2.0F, 1, 1};

/// In squared quarter levels. It grows with the picture, so a scene gives the same poster at any size.
float cost_limit(int strength, std::size_t area) {
  return static_cast<float>(strength * strength) * static_cast<float>(area) / 400;
}

}  // namespace

template <int kWords, class T>
Labeling Merger::merge(Labeling fine, Planes<const T> colours, WhiteLevel white, float limit) {
  const Size3 rows{static_cast<int>(capacity_.rows())};
  sums_.resize(Size3{rows.x * kWords});
  fates_.resize(rows), firsts_.resize(rows);
  if (is_first_.resize(rows)) is_first_.clear();

  const Size2 tiles{divide_up(fine.labels.extent.x, BorderList::kColumns),
                    divide_up(fine.labels.extent.y, BorderList::kRows)};
  borders_.resize({BorderList::kRoom, tiles.width, tiles.height});
  lengths_.resize(tiles);
  const RowCount count{fine.count, capacity_.rows()};
  const MergeTables<kWords> tables{reinterpret_cast<MergeSums<kWords>*>(sums_.data()), fates_.data(),
                                   firsts_.data(), is_first_.data(),

                                   count};
  const DeviceView<u32> labels = fine.labels;
  const Size3 spans = in_spans(labels.size(), kMergeSpan);
  const std::size_t label_bytes = labels.size().area() * sizeof(u32);

  for_each_row(device_, kernels::kMergeStart, count, StartRow<kWords>{tables});
  for_each(device_, kernels::kMergeSums, {spans.x, divide_up(spans.y, SumFine<T, kWords>::kRows)},
           SumFine<T, kWords>{tables, labels, colours}, label_bytes + colours.bytes());
  for (std::size_t round = 0; round < kRounds.size(); ++round) {
    const auto offer = [&]<bool kIsFirst>(std::bool_constant<kIsFirst>) {
      for_each(device_, kernels::kMergeOffer, {32, tiles.width, tiles.height},
               OfferNeighbours<kWords, kIsFirst>{tables, labels, borders_.view(), lengths_.view(), white,
                                                 kRounds[round] * limit},
               kIsFirst ? label_bytes : 0);
    };
    round == 0 ? offer(std::true_type()) : offer(std::false_type());
    for_each_row(device_, kernels::kMergeGather, count,
                 GatherRow<kWords>{tables, round + 1 == kRounds.size()});
  }

  const Ranks ranks =
      ranker_.run(kernels::kRenumber, divide_up(rows.x, 32), ChooseMerged{tables.is_first, count});
  for_each(device_, kernels::kRelabel, spans, NumberMerged<kWords>{labels, tables, ranks}, 2 * label_bytes);
  fine.demands.push_back(capacity_.demand(fine.host_count));
  return {labels, ranks.total, ranker_.total(), std::move(fine.demands)};
}

template <class T>
Labeling Merger::run(Labeling fine, Planes<const T> colours, WhiteLevel white, int strength,
                     std::size_t area) {
  capacity_.set(clamped<u32>(capacity_.rows(), divide_up<std::size_t>(area, 2), area));
  if constexpr (sizeof(T) == 1) {
    if (area * 255 <= UINT32_MAX)
      return merge<2>(std::move(fine), colours, white, cost_limit(strength, area));
  }
  return merge<4>(std::move(fine), colours, white, cost_limit(strength, area));
}

template Labeling Merger::run(Labeling, Planes<const u8>, WhiteLevel, int, std::size_t);
template Labeling Merger::run(Labeling, Planes<const u16>, WhiteLevel, int, std::size_t);

}  // namespace voxscope
