#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voxscope {

/// Reads a text table as it is typed or as a spreadsheet saves it: cells between blanks, commas or
/// semicolons, with or without quotes, titles, comments and empty rows. Each Error names the source and the
/// line.
class TableReader {
 public:
  struct Column {
    /// Shell patterns for its heading, in lower case with _ between words. Messages show the first.
    std::string_view names;
    bool is_text = false;
  };

  /// A header that names all of `columns` decides their order. Without one, they are in the order given.
  TableReader(std::string_view text, std::string source, std::span<const Column> columns);

  /// Goes to the next row. Throws if the table has none at all.
  bool next();
  std::string_view text(std::size_t column) const { return cells_[place_of(column)]; }
  /// Finite. In seconds or metres, if the header gives a unit.
  long double number(std::size_t column) const;
  bool has_unit(std::size_t column) const { return !header_.empty() && header_[column].per_base_unit > 0; }
  [[noreturn]] void refuse(std::string_view text, std::string_view reason) const;

 private:
  struct Heading {
    std::size_t place;
    double per_base_unit;  ///< 0: it gives no unit.
  };

  /// Returns whether the line is the header.
  bool read_heading(bool is_comment);
  void check_row();
  std::size_t place_of(std::size_t column) const;

  std::string_view rest_, line_;
  std::string source_, form_;
  std::span<const Column> columns_;
  std::vector<std::string_view> cells_;
  std::vector<Heading> header_;  ///< One for each column, or none.
  std::size_t header_width_ = 0;
  std::string_view unknown_header_;  ///< A line that looks like a header, and does not name all columns.
  int line_number_ = 0;
  bool has_rows_ = false;
};

}  // namespace voxscope
