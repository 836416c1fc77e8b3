#include "app/outputs/segment_rows.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>

#include "app/engine/json_file.hpp"
#include "app/formats/input_file.hpp"
#include "core/results/columns.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kLongestNumber = 32;

char separator_of(TableFormat format) { return format == TableFormat::Tabs ? '\t' : ','; }

std::string csv_cell(std::string_view text) {
  // A spreadsheet would run such a cell as a formula; the apostrophe is its own mark for plain text.
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

/// Writes one row's cells into space that is known to be enough. A frame has hundreds of rows and
/// formatting them must keep up with the decoder, hence integers and no format strings.
class RowWriter {
 public:
  RowWriter(char* at, TableFormat format)
      : at_(at), json_(format == TableFormat::JsonLines), separator_(separator_of(format)) {}

  void cell(const SegmentColumn& column, const SegmentRow& row, std::string_view text,
            const FrameRows& rows) {
    if (!first_) *at_++ = separator_;
    if (json_) {
      put(first_ ? "{\"" : "\"");
      put(column.name);
      put("\":");
    }
    first_ = false;
    if (column.text != nullptr) return put(text);
    const bool is_given = column.group == ColumnGroup::Channel;
    const double value = is_given ? rows.channels[column.place][row.index] : column.value(row);
    if (!std::isfinite(value)) return put(json_ ? "null" : "");
    // Eight digits would cut a large total short.
    if (is_given && std::abs(value) < 0x1p53 && value == std::floor(value))
      return digits(static_cast<i64>(value));
    if (column.decimals == kSignificant) return put(fmt::format("{:.8g}", value));
    if (column.decimals == 0) return digits(static_cast<i64>(value));
    return column.decimals == 4 ? fixed<10'000>(value) : fixed<1'000'000>(value);
  }

  char* end_row() {
    put(json_ ? "}\n" : "\n");
    return at_;
  }

 private:
  void put(std::string_view text) { at_ = std::ranges::copy(text, at_).out; }
  void digits(i64 value) { at_ = std::to_chars(at_, at_ + kLongestNumber, value).ptr; }

  template <i64 kScale>
  void fixed(double value) {
    const auto scaled =
        static_cast<i64>(std::abs(value) * kScale + 0.5);  // NOLINT(*-incorrect-roundings): not negative
    if (value < 0 && scaled > 0) *at_++ = '-';
    digits(scaled / kScale);
    // The leading 1 keeps the fraction's zeros, and the point replaces it.
    char* point = at_;
    digits(kScale + scaled % kScale);
    *point = '.';
  }

  char* at_;
  bool json_;
  char separator_;
  bool first_ = true;
};

}  // namespace

TableFormat table_format_of(const std::filesystem::path& file) {
  const std::string extension = lower_extension(file);
  return extension == ".jsonl" || extension == ".ndjson" ? TableFormat::JsonLines : TableFormat::Csv;
}

std::string table_header(const Columns& columns, TableFormat format) {
  if (format == TableFormat::JsonLines) return {};
  std::string header;
  for (const SegmentColumn* column : columns) header.append(column->name) += separator_of(format);
  header.back() = '\n';
  return header;
}

void append_rows(std::string& text, const FrameRows& rows, const Columns& columns, TableFormat format) {
  const bool json = format == TableFormat::JsonLines;
  std::map<std::string_view, std::string> escaped{{"", json ? "null" : ""}};
  std::vector<std::string_view> texts(columns.size());
  std::string line;
  for (std::size_t index = 0; index < rows.analysis->segments.size(); ++index) {
    if (!rows.keeps(index)) continue;
    const SegmentRow values{rows.frame, rows.time_s, *rows.analysis, *rows.tracks, rows.facts, index};
    std::size_t longest = columns.size() * 2 * kLongestNumber;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i]->text == nullptr) continue;
      const auto [cell, is_new] = escaped.try_emplace(columns[i]->text(values));
      if (is_new) cell->second = json ? json_string(cell->first) : csv_cell(cell->first);
      longest += (texts[i] = cell->second).size();
    }
    line.resize(std::max(line.size(), longest));
    RowWriter row(line.data(), format);
    for (std::size_t i = 0; i < columns.size(); ++i) row.cell(*columns[i], values, texts[i], rows);
    text.append(line.data(), row.end_row());
  }
}

std::string line_of(std::span<const TableCell> cells, TableFormat format, bool header) {
  const bool json = format == TableFormat::JsonLines;
  if (json && header) return {};
  std::string line = json ? "{" : "";
  for (const auto& [column, value] : cells) {
    if (json) line += json_string(column) + ':';
    if (header) {
      line += csv_cell(column);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      line += json ? (text->empty() ? "null" : json_string(*text)) : csv_cell(*text);
    } else if (const auto* whole = std::get_if<i64>(&value)) {
      line += std::to_string(*whole);
    } else {
      const double number = std::get<double>(value);
      line += std::isfinite(number) ? fmt::format("{:.10g}", number) : (json ? "null" : "");
    }
    line += separator_of(format);
  }
  line.pop_back();
  return line + (json ? "}\n" : "\n");
}

}  // namespace voxscope
