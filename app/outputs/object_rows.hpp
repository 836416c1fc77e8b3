#pragma once

#include "app/outputs/segment_rows.hpp"
#include "core/results/objects.hpp"

#include <functional>

namespace voxscope {

/// Hands `write` a volume's table in pieces of whole lines, until it returns false. `file` adds that column.
void write_object_rows(const Objects& objects, const Volume& volume, const std::optional<std::string>& file,
                       TableFormat format, bool with_header,
                       const std::function<bool(std::string_view)>& write);

}  // namespace voxscope
