#pragma once

#include "gpu/image/channels.hpp"

namespace voxscope {

/// What a threshold tests in place of the stored values.
struct FilteredValues {
  DeviceView<const u16> values;  ///< Without data: it tests the stored ones.
  int fraction_bits = 0;

  /// Calls `action` with the planes that are tested.
  template <class Action>
  auto or_stored(const Channels& channels, const Action& action) const {
    return values.data != nullptr ? action(Planes<const u16>{{values, values, values}})
                                  : channels.with_stored(action);
  }
};

}  // namespace voxscope
