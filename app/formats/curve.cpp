#include "app/formats/curve.hpp"

#include <fmt/core.h>

#include <array>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/table_reader.hpp"

namespace voxscope {

std::vector<float> parse_curve(std::string_view text, std::string_view source) {
  constexpr std::array<TableReader::Column, 1> kColumns{{{"value"}}};
  std::vector<float> values;
  for (TableReader table(text, std::string(source), kColumns); table.next();)
    values.push_back(static_cast<float>(table.number(0)));
  return values;
}

std::vector<float> read_curve(const std::filesystem::path& file) {
  constexpr std::size_t kMaxCurveBytes = std::size_t{1} << 20;
  return parse_curve(read_file(file, kMaxCurveBytes), file.string());
}

void write_curve(const std::filesystem::path& file, std::span<const float> values) {
  std::string text;
  for (const float value : values) text += fmt::format("{}\n", value);
  write_file(file, text);
}

}  // namespace voxscope
