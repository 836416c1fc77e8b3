#pragma once

#include "core/base/error.hpp"

namespace voxscope {

/// Thrown by work that found too little room in a table.
class Shortfall : public DeviceError {
 public:
  explicit Shortfall(bool grown = true)
      : DeviceError(Kind::Refused, {.stage = "pipeline",
                                    .explanation = "a table overflowed, and trying again changed nothing",
                                    .remedy = "this is a fault in voxscope; please report it"}),
        has_grown(grown) {}

  bool has_grown;  ///< The same work will find more room next time.
};

/// Does `work` until it lacks nothing. After each lack of capacity, memory or a device, `supply` returns
/// whether it has changed anything. If not, another try would end alike, so the lack is thrown on.
template <class Work, class Supply>
decltype(auto) retrying(const Work& work, const Supply& supply) {
  while (true) {
    try {
      return work();
    } catch (const DeviceError& lack) {
      if (!supply(lack)) throw;
    }
  }
}

/// The supply for work that can be given nothing but capacity.
inline bool has_more_room(const DeviceError& lack) {
  const auto* shortfall = dynamic_cast<const Shortfall*>(&lack);
  return shortfall != nullptr && shortfall->has_grown;
}

}  // namespace voxscope
