#pragma once

#include "app/outputs/segment_rows.hpp"
#include "core/results/objects.hpp"

#include <functional>

namespace voxscope {

/// Columns after the objects' own.
struct ObjectExtras {
  std::vector<TableCell> shared;            ///< By all rows.
  std::vector<std::string> names;           ///< Of the rest.
  std::vector<std::vector<double>> values;  ///< For each of those, each object's.
};

/// Hands `write` a volume's table in pieces of whole lines, until it returns false. `file` adds that column.
void write_object_rows(const Objects& objects, const Volume& volume, const ObjectExtras& extras,
                       TableFormat format, bool with_header,
                       const std::function<bool(std::string_view)>& write);

}  // namespace voxscope
