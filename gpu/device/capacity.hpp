#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "gpu/device/readback.hpp"

namespace voxscope {

/// A count that one run's kernel writes to the host. It can be read once that run has ended.
using HostCount = std::shared_ptr<const Readback<u32>>;

/// The rows that one run wanted of a table, and the room that it found.
struct Demand {
  HostCount wanted;
  u32 room = 0;
  std::shared_ptr<u32> next_room;
};

/// The size of a table whose number of rows only the device knows.
class Capacity {
 public:
  explicit Capacity(u32 rows = 0) : rows_(std::make_shared<u32>(rows)) {}

  u32 rows() const { return *rows_; }
  void set(u32 rows) { *rows_ = rows; }
  Demand demand(HostCount wanted) const { return {std::move(wanted), *rows_, rows_}; }

 private:
  std::shared_ptr<u32> rows_;
};

/// Once their run has ended, returns whether every table had room. The first that had not will in the next
/// run; the counts after it mean nothing.
inline bool were_met(const std::vector<Demand>& demands) {
  return std::ranges::all_of(demands, [](const Demand& demand) {
    const u32 wanted = demand.wanted->value();
    if (wanted > demand.room) *demand.next_room = greater(*demand.next_room, wanted + wanted / 2);
    return wanted <= demand.room;
  });
}

}  // namespace voxscope
