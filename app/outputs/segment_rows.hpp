#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/columns.hpp"
#include "core/report.hpp"
#include "core/tracks.hpp"

namespace voxscope {

enum class TableFormat { Csv, JsonLines };

/// JSON Lines for .jsonl and .ndjson, else CSV.
TableFormat table_format_of(const std::filesystem::path& file);

/// One frame's rows.
struct FrameRows {
  i64 frame = 0;
  double time_s = 0;
  std::shared_ptr<const Analysis> analysis;
  std::shared_ptr<const Tracks> tracks;
  TableFacts facts;
};

/// The CSV's first line. JSON Lines has none.
std::string table_header(const Columns& columns, TableFormat format);
/// Appends a line for each segment.
void append_rows(std::string& text, const FrameRows& rows, const Columns& columns, TableFormat format);

}  // namespace voxscope
