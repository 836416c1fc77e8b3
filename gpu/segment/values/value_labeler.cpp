#include "gpu/segment/values/value_labeler.hpp"

#include <bit>

#include "gpu/segment/values/value_pixels.hpp"

namespace voxscope {

template <class T>
Labeling ValueLabeler::run(DeviceView<const T> values, Rect area) {
  const Size2 size = values.size();
  const int bits = static_cast<int>(std::bit_width(capacity_.rows() - 1)) + 1, slots = 1 << bits;
  const int words = divide_up(static_cast<int>(size.area()), 32);
  // In one buffer, so that one launch clears them.
  scratch_.resize(Size3{2 * slots + words + 1});
  scratch_.clear();
  u32* const marks = scratch_.data() + 2 * slots;
  const ValueTable table{{scratch_.data(), bits}, scratch_.data() + slots, marks + words};
  const std::shared_ptr<Readback<u32>> wanted = host_wanted_.take(device_);

  const ValuesWithin<T> within{values, area};
  for_each(device_, kernels::kValueFirsts, extent_of(size), NoteFirsts<T>{within, table},
           size.area() * sizeof(T));
  for_each(device_, kernels::kValueMarks, {slots}, MarkFirsts{table, marks, wanted->target()});
  const Ranks ranks = ranker_.run(kernels::kValueRanks, words, ChooseMarked{marks});
  labels_.resize(size);
  for_each(device_, kernels::kValueLabels, in_spans(size, kValueSpan),
           LabelValues<T>{within, table, ranks, labels_.view()}, size.area() * (sizeof(T) + sizeof(u32)));
  return {labels_.view(), ranks.total, ranker_.total(), {capacity_.demand(wanted)}};
}

template Labeling ValueLabeler::run(DeviceView<const u8>, Rect);
template Labeling ValueLabeler::run(DeviceView<const u32>, Rect);

}  // namespace voxscope
