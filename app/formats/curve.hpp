#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

// OCT curves: one number a line, as typed or as a spreadsheet saves a column.

namespace voxscope {

/// Errors start with `source` and give the line.
std::vector<float> parse_curve(std::string_view text, std::string_view source);

/// Throws an Error that names the file if it is no curve.
std::vector<float> read_curve(const std::filesystem::path& file);

/// Writes values that read back exactly.
void write_curve(const std::filesystem::path& file, std::span<const float> values);

}  // namespace voxscope
