#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxscope {

/// A value of a calibration file, or a list of them. A matrix is listed row by row.
struct Entry {
  std::vector<std::string> path;  ///< Its keys, from the outermost. An item of a list of maps has its index.
  std::vector<std::string> words;
  bool has_rows = false;  ///< The file marks a matrix's rows.

  /// For a message.
  std::string name() const;
};

/// Reads YAML, JSON, XML or plain text, in the file's order. Throws an Error.
std::vector<Entry> entries_in(std::string_view text);

}  // namespace voxscope
