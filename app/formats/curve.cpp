#include "app/formats/curve.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kMaxCurveBytes = std::size_t{1} << 20;
constexpr std::string_view kDigits = "0123456789";

/// A line without its comment, quotes and empty cells. A comma before a digit may be a decimal mark.
std::string_view cell_in(std::string_view line) {
  const std::size_t comment = line.find(" #");
  line = line.substr(0, comment);
  const std::string_view cell = trimmed(line, " \t\",;");
  const std::size_t start = cell.empty() ? 0 : line.find(cell);
  const bool may_be_fraction =
      start > 0 && line[start - 1] == ',' && cell.find_first_not_of(kDigits) == std::string_view::npos;
  return may_be_fraction ? line.substr(start - 1, cell.size() + 1) : cell;
}

bool starts_like_a_number(std::string_view cell) {
  const std::string_view digits = trimmed(cell, "+-.,");
  return !digits.empty() && digits.front() >= '0' && digits.front() <= '9';
}

/// What a spreadsheet writes for a value that is missing.
bool is_gap(std::string_view cell) {
  const std::string word = lower_case(trimmed(cell, "#"));
  return word == "n/a" || word == "na" || (cell.starts_with('#') && cell.ends_with('!'));
}

/// Whether text above the numbers could be a spoilt first value, such as "(0.5)", and not a heading.
bool could_be_value(std::string_view cell) {
  const bool has_digit = cell.find_first_of(kDigits) != std::string_view::npos;
  const bool has_letter = lower_case(cell).find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos;
  return starts_like_a_number(cell) || is_gap(cell) || (has_digit && !has_letter);
}

}  // namespace

std::vector<float> parse_curve(std::string_view text, std::string_view source) {
  if (text.find('\0') != std::string_view::npos)
    throw Error(fmt::format("{}: this is not plain text; save it as CSV in UTF-8", source));
  std::vector<float> values;
  text = without_bom(text);
  for (int line = 1; !text.empty(); ++line) {
    const std::string_view cell = cell_in(take_line(text));
    if (cell.empty() || (cell.starts_with('#') && !is_gap(cell))) continue;
    const std::optional<double> value = number_in<double>(cell);
    if (value && std::isfinite(static_cast<float>(*value))) {
      values.push_back(static_cast<float>(*value));
    } else if (starts_like_a_number(cell) && cell.find_first_of(",; \t") != std::string_view::npos) {
      throw Error(
          fmt::format("{}: line {}: {} is ambiguous, being several columns or a number with a comma; "
                      "keep one column, with a point as the decimal mark",
                      source, line, excerpt(cell)));
    } else if (value || !values.empty() || could_be_value(cell)) {
      throw Error(fmt::format("{}: line {}: {} is not a finite number; give one number a line", source, line,
                              excerpt(cell)));
    }
  }
  if (values.empty()) throw Error(fmt::format("{}: it has no numbers; give one number a line", source));
  return values;
}

std::vector<float> read_curve(const std::filesystem::path& file) {
  return parse_curve(read_file(file, kMaxCurveBytes), file.string());
}

void write_curve(const std::filesystem::path& file, std::span<const float> values) {
  std::string text;
  for (const float value : values) text += fmt::format("{}\n", value);
  write_file(file, text);
}

}  // namespace voxscope
