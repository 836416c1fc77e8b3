#pragma once

#include "core/results/objects.hpp"
#include "core/settings/settings.hpp"
#include "gpu/objects/label_census.hpp"
#include "gpu/segment/components.hpp"

#include <optional>
#include <vector>

namespace voxscope {

/// Throws an Error if an array of this size cannot be labeled.
void check_label_size(Size3 size);

/// Labels and measures the objects of a volume, or of a picture as one slice. Each call waits for its answer.
class ObjectFinder {
 public:
  struct Labeled {
    DeviceView<u32> labels;
    u32 count = 0;
  };

  struct Measured {
    std::vector<ObjectSums> rows;  ///< In the labels' order. Some may be empty.
    std::vector<u32> labels;       ///< Of each row. Empty if they count from 1.
  };

  explicit ObjectFinder(Device& device) : device_(device) {}

  /// Numbers the components of the values within `range`, or without one of those that are not 0. Their
  /// connectivity is 6, 18 or 26, or 4 or 8 for 6 or 26. The labels go to `packed_target` if it is given.
  Labeled label(const ArrayView& values, std::optional<Range<double>> range, int connectivity,
                u32* packed_target = nullptr);

  /// A row for each label from 1 to `count`.
  std::vector<ObjectSums> measure(const ArrayView& labels, const ArrayView& values, u32 count);
  /// For labels that may be any numbers. Its memory follows how many there are.
  Measured measure_any(const ArrayView& labels, const ArrayView& values);

  /// Drops the objects that the filters refuse from both, and numbers the rest again.
  void filter(DeviceView<u32> labels, std::vector<ObjectSums>& rows, const SegmentSettings& settings);

 private:
  /// Leaves the labels that occur in `slots_`.
  LabelCensus collect(const ArrayView& labels);

  Device& device_;
  Components components_{device_};
  Buffer<ObjectSums> table_{device_};
  Buffer<u32> numbers_{device_}, slots_{device_};
  Buffer<LabelCensus> census_{device_};
};

}  // namespace voxscope
