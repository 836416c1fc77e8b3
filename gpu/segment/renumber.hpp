#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/segment/components.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kRenumber{"renumber", "measure", kLine, kOneLine};
inline const NamedKernel kRelabel{"relabel", "measure", kTile};
}  // namespace kernels

/// Chooses the rows of one word that `keeps`.
template <class Keeps>
struct ChooseRows {
  RowCount count;
  Keeps keeps;

  VOXSCOPE_HD u32 operator()(u32 word) const {
    u32 chosen = 0;
    const u32 end = lesser(word * 32 + 32, count.rows());
    for (u32 row = word * 32; row < end; ++row) chosen |= (keeps(row) ? 1U : 0U) << (row % 32);
    return chosen;
  }
};

/// Gives each pixel its segment's new number, or 0 if that was not chosen.
struct Relabel {
  DeviceView<u32> labels;

  Ranks ranks;
  RowCount count;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 label = labels(x, y);
    if (label == 0) return;
    if (label > count.rows()) {
      labels(x, y) = 0;
      return;
    }
    const u32 row = label - 1;
    labels(x, y) = ranks.is_chosen(row) ? ranks.number_of(row) : 0;
  }
};

/// Enqueues numbering the segments that `keeps` from 1 again, in their order. It reads a table of `capacity`.
template <class Keeps>
Labeling renumber(Device& device, Ranker& ranker, Labeling labeling, const Capacity& capacity,
                  const Keeps& keeps) {
  const RowCount count{labeling.count, capacity.rows()};
  const Ranks ranks = ranker.run(kernels::kRenumber, static_cast<int>(divide_up(count.capacity, 32U)),
                                 ChooseRows<Keeps>{count, keeps});
  for_each(device, kernels::kRelabel, labeling.labels.extent, Relabel{labeling.labels, ranks, count},
           2 * labeling.labels.size().area() * sizeof(u32));
  labeling.demands.push_back(capacity.demand(labeling.host_count));
  return {labeling.labels, ranks.total, ranker.total(), std::move(labeling.demands)};
}

}  // namespace voxscope
