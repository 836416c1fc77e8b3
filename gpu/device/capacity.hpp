#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/base/stamp.hpp"
#include "gpu/device/readback.hpp"
#include "gpu/device/retry.hpp"

namespace voxscope {

/// A count that one run's kernel writes to the host. It can be read once that run has ended.
using HostCount = std::shared_ptr<const Readback<u32>>;

/// The rows that one run wanted of a table, and the room that it found.
struct Demand {
  struct Table {
    u32 rows = 0;
    Stamp overflowed = 0;  ///< The latest demand that it grew for.
  };

  HostCount wanted;
  u32 room = 0;
  std::shared_ptr<Table> table;
  Stamp stamp = new_stamp();
};

/// The size of a table whose number of rows only the device knows.
class Capacity {
 public:
  explicit Capacity(u32 rows = 0) { set(rows); }

  u32 rows() const { return table_->rows; }
  void set(u32 rows) { table_->rows = rows; }
  Demand demand(HostCount wanted) const { return {std::move(wanted), rows(), table_}; }

 private:
  std::shared_ptr<Demand::Table> table_ = std::make_shared<Demand::Table>();
};

/// Once their run has ended, grows the first table that had too little room and throws a Shortfall. The
/// counts after it mean nothing.
inline void meet(const std::vector<Demand>& demands) {
  for (const auto& [count, room, table, stamp] : demands) {
    const u32 wanted = count->value();
    if (wanted <= room) continue;
    table->rows = greater(table->rows, wanted + wanted / 2);
    // The same demand again: the work was not done anew, so it never found the room.
    throw Shortfall(std::exchange(table->overflowed, stamp) != stamp);
  }
}

}  // namespace voxscope
