#include "app/formats/table_reader.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

std::string_view separators_of(std::string_view line) {
  const std::vector<std::string_view> first = words_of(line.substr(0, line.find_first_of(",;")));
  if (first.size() > 1 && number_in<double>(first[0])) return " \t";
  for (const std::string_view separator : {";", ",", "\t"})
    if (line.find(separator) != std::string_view::npos) return separator;
  return " ";
}

/// Without the empty ones at the end.
std::vector<std::string_view> cells_in(std::string_view line) {
  const std::string_view separators = separators_of(line);
  std::vector<std::string_view> cells;
  while (!(line = trimmed(line)).empty()) {
    const std::size_t quoted = line.starts_with('"') ? line.find('"', 1) : 0;
    const std::size_t end = lesser(line.find_first_of(separators, quoted), line.size());
    cells.push_back(trimmed(line.substr(0, end), " \t\""));
    line.remove_prefix(lesser(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// What a spreadsheet writes for a value that is missing.
bool is_missing_value(std::string_view cell) {
  const std::string word = lower_case(trimmed(cell, "#"));
  return word == "n/a" || word == "na" || (cell.starts_with('#') && cell.ends_with('!'));
}

/// Whether a cell is a value, or a spoilt one such as "(0.5)", and not a heading.
bool could_be_value(std::string_view cell) {
  const bool has_digit = cell.find_first_of("0123456789") != std::string_view::npos;
  const bool has_letter = lower_case(cell).find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos;
  return cell.empty() || number_in<double>(cell) || is_missing_value(cell) ||
         trimmed(cell, "+-.,").find_first_of("0123456789") == 0 || (has_digit && !has_letter);
}

/// "p_x" and 1000 for "P.x [mm]".
std::pair<std::string, double> name_and_unit(std::string_view heading) {
  constexpr std::array<std::pair<std::string_view, double>, 9> kUnits{{{"s", 1},
                                                                       {"sec", 1},
                                                                       {"ms", 1e3},
                                                                       {"us", 1e6},
                                                                       {"µs", 1e6},
                                                                       {"ns", 1e9},
                                                                       {"m", 1},
                                                                       {"cm", 100},
                                                                       {"mm", 1e3}}};
  std::pair<std::string, double> found;
  const std::string lowered = lower_case(heading);
  for (const std::string_view word : words_of(lowered, " _./:[]()")) {
    const auto* const unit = std::ranges::find(kUnits, word, [](const auto& known) { return known.first; });
    if (unit != kUnits.end())
      found.second = unit->second;
    else
      found.first.append(found.first.empty() ? "" : "_").append(word);
  }
  return found;
}

}  // namespace

TableReader::TableReader(std::string_view text, std::string source, std::span<const Column> columns)
    : rest_(without_bom(text)), source_(std::move(source)), columns_(columns) {
  if (text.find('\0') != std::string_view::npos)
    throw Error(source_ + ": this is not plain text; save it as CSV in UTF-8");
  for (const Column& column : columns)
    form_.append(form_.empty() ? "" : " ").append(words_of(column.names)[0]);
}

bool TableReader::next() {
  const bool has_text = std::ranges::any_of(columns_, &Column::is_text);
  while (!rest_.empty()) {
    ++line_number_;
    line_ = trimmed(take_line(rest_));
    const bool is_comment =
        trimmed(line_, "\"").find_first_of("#%") == 0 && !is_missing_value(cells_in(line_).front());
    cells_ = cells_in(is_comment || has_text ? line_ : line_.substr(0, line_.find(" #")));
    if (cells_.empty() || (is_comment && has_rows_)) continue;
    // Columns before the table's are empty, but ",5" may be a fraction.
    const bool may_be_fraction = line_.find(',') == 0 && number_in<u64>(cells_.back());
    while (header_.empty() && !may_be_fraction && cells_[0].empty()) cells_.erase(cells_.begin());
    if (!is_comment && (has_rows_ || !header_.empty() || could_be_value(cells_[0]))) {
      // A header that is no comment may follow one that is.
      if (!has_rows_ && std::ranges::none_of(cells_, could_be_value) && read_heading(false)) continue;
      check_row();
      return has_rows_ = true;
    }
    read_heading(is_comment);
  }
  if (!has_rows_) throw Error(fmt::format("{}: it has no numbers; give lines of \"{}\"", source_, form_));
  return false;
}

bool TableReader::read_heading(bool is_comment) {
  cells_ = cells_in(line_.substr(is_comment && !line_.starts_with('"') ? 1 : 0));
  std::vector<Heading> found(columns_.size(), {cells_.size(), 0});
  std::size_t named = 0, width = 0, latest = 0;
  for (const std::string_view cell : cells_) {
    const auto [name, unit] = name_and_unit(trimmed(cell, "#%"));
    if (name.empty() && !cell.empty()) {
      // A unit after a blank.
      if (named > 0 && found[latest].place + 1 == width) found[latest].per_base_unit = unit;
      continue;
    }
    const auto fits = [&text = name](std::string_view pattern) {
      return fnmatch(std::string(pattern).c_str(), text.c_str(), 0) == 0;
    };
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (found[column].place < width || std::ranges::none_of(words_of(columns_[column].names), fits))
        continue;
      found[latest = column] = {width, unit};
      ++named;
      break;
    }
    ++width;
  }
  // One column has no order, and two that differ in kind cannot be mistaken.
  if (named == columns_.size() && named > 1) {
    header_ = std::move(found), header_width_ = width;
    return true;
  }
  if (columns_.size() > 2 && width >= columns_.size() - 1 && (2 * named >= columns_.size() || !is_comment))
    unknown_header_ = line_;
  return false;
}

void TableReader::check_row() {
  if (header_.empty() && !unknown_header_.empty()) {
    throw Error(fmt::format("{}: the header {} does not say which columns are \"{}\"; give them those names",
                            source_, excerpt(unknown_header_), form_));
  }
  const std::size_t last = columns_.size() - 1;
  if (columns_[last].is_text && place_of(last) == last && header_width_ <= columns_.size() &&
      cells_.size() > columns_.size()) {
    // A name with blanks.
    cells_[last] = trimmed(line_.substr(cells_[last].data() - line_.data()), " \t,;\"");
    cells_.resize(columns_.size());
  }
  if (cells_.size() == header_width_ || (cells_.size() == columns_.size() && separators_of(line_)[0] == ' '))
    return;
  if (header_.empty() && cells_.size() == columns_.size()) return;
  refuse(line_,
         fmt::format("is ambiguous, having {} columns or numbers with commas; give \"{}\", with a point as "
                     "the decimal mark",
                     cells_.size(), form_));
}

std::size_t TableReader::place_of(std::size_t column) const {
  if (header_.empty()) return column;
  if (cells_.size() == header_width_) return header_[column].place;
  // The header has words that are no columns, as in "format: time x y z".
  return std::ranges::count_if(header_,
                               [&](const Heading& other) { return other.place < header_[column].place; });
}

long double TableReader::number(std::size_t column) const {
  // GCC 12's from_chars reads a long double up to a null, so it gets a copy that has one.
  const std::optional<long double> value = number_in<long double>(std::string(text(column)));
  if (!value || !std::isfinite(static_cast<float>(*value)))
    refuse(text(column), "is not a finite number with a point as the decimal mark");
  return has_unit(column) ? *value / header_[column].per_base_unit : *value;
}

void TableReader::refuse(std::string_view text, std::string_view reason) const {
  throw Error(fmt::format("{}: line {}: {} {}", source_, line_number_, excerpt(text), reason));
}

}  // namespace voxscope
