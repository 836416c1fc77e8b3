#include "gpu/segment/regions/merger.hpp"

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

Merger::Merger(Device& device)
    : device_(device),
      sums_(device),
      parents_(device),
      spare_labels_(device),
      looks_(device),
      choices_(device),
      ranker_(device) {}

template <class T>
Labeling Merger::run(Labeling fine, Planes<const T> colours, WhiteLevel white, int strength,
                     std::size_t area) {
  capacity_.set(clamped<u32>(capacity_.rows(), divide_up<std::size_t>(area, 2), area));
  const Size3 rows{static_cast<int>(capacity_.rows())};
  sums_.resize(rows);
  parents_.resize(rows);
  looks_.resize(rows);
  choices_.resize(rows);

  const RowCount count{fine.count, capacity_.rows()};
  const MergeTables tables{sums_.data(), parents_.data(), looks_.data(), choices_.data(), count};
  sum_segments(device_, SumJob<T>{fine.labels, colours, {tables.sums, nullptr, count}});
  spare_labels_.resize(fine.labels.extent);
  DeviceView<u32> labels = fine.labels;
  DeviceView<u32> spare = spare_labels_.view();
  for (std::size_t round = 0; round < kRounds.size(); ++round) {
    for_each_row(device_, kernels::kMergeLooks, count, PrepareLooks{tables, white, round == 0});
    for_each(device_, kernels::kMergeChoose, in_spans(labels.size(), ChooseNeighbour::kSpan),
             ChooseNeighbour{tables, labels, spare, kRounds[round] * cost_limit(strength, area)},
             2 * labels.size().area() * sizeof(u32));
    std::swap(labels, spare);
    for_each_row(device_, kernels::kMergeJoin, count, JoinChosen{tables});
    for_each(device_, kernels::kMergeGather, {static_cast<int>(divide_up(count.capacity, GatherSums::kRows))},
             GatherSums{tables});
  }
  fine.labels = labels;
  return renumber(device_, ranker_, std::move(fine), capacity_, IsRoot{tables.parents}, tables.parents);
}

template Labeling Merger::run(Labeling, Planes<const u8>, WhiteLevel, int, std::size_t);
template Labeling Merger::run(Labeling, Planes<const u16>, WhiteLevel, int, std::size_t);

}  // namespace voxscope
