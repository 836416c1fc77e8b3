#include "app/outputs/segment_rows.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "app/engine/json_file.hpp"
#include "app/formats/input_file.hpp"

namespace voxscope {
namespace {

constexpr std::array<std::string_view, 18> kColumns{"frame", "time_s", "id",   "track", "class", "area",
                                                    "x",     "y",      "left", "top",   "width", "height",
                                                    "red",   "green",  "blue", "major", "minor", "angle"};
constexpr std::size_t kLongestNumber = 32;

std::string csv_cell(std::string_view text) {
  // A spreadsheet would run such a cell as a formula; the apostrophe is its own mark for plain text.
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

/// Writes one row's cells into space that is known to be enough. A frame has hundreds of rows and
/// formatting them must keep up with the decoder, hence integers and no format strings.
class RowWriter {
 public:
  RowWriter(char* at, TableFormat format) : at_(at), json_(format == TableFormat::JsonLines) {}

  void text(std::string_view cell) {
    begin_cell();
    put(cell);
  }

  void integer(i64 value) {
    begin_cell();
    digits(value);
  }

  template <int kDecimals>
  void fixed(double value) {
    static_assert(kDecimals == 4 || kDecimals == 6);
    constexpr i64 kScale = kDecimals == 4 ? 10'000 : 1'000'000;
    begin_cell();
    const auto scaled =
        static_cast<i64>(std::abs(value) * kScale + 0.5);  // NOLINT(*-incorrect-roundings): not negative
    if (value < 0 && scaled > 0) *at_++ = '-';
    digits(scaled / kScale);
    // The leading 1 keeps the fraction's zeros, and the point replaces it.
    char* point = at_;
    digits(kScale + scaled % kScale);
    *point = '.';
  }

  char* end_row() {
    put(json_ ? "}\n" : "\n");
    return at_;
  }

 private:
  void put(std::string_view text) { at_ = std::ranges::copy(text, at_).out; }
  void digits(i64 value) { at_ = std::to_chars(at_, at_ + kLongestNumber, value).ptr; }

  void begin_cell() {
    if (column_ > 0) *at_++ = ',';
    if (json_) {
      put(column_ == 0 ? "{\"" : "\"");
      put(kColumns[column_]);
      put("\":");
    }
    ++column_;
  }

  char* at_;
  bool json_;
  std::size_t column_ = 0;
};

void write_measurements(RowWriter& row, const Segment& segment) {
  const Vec3<double> colour = segment.mean_colour();
  const Ellipse ellipse = ellipse_of(segment);
  row.integer(segment.area);
  row.fixed<4>(segment.centroid().x);
  row.fixed<4>(segment.centroid().y);
  for (const int value : {segment.box.left, segment.box.top, segment.box.width, segment.box.height})
    row.integer(value);
  for (const double value : {colour.x, colour.y, colour.z, ellipse.major, ellipse.minor}) row.fixed<4>(value);
  row.fixed<6>(ellipse.angle);
}

}  // namespace

TableFormat table_format_of(const std::filesystem::path& file) {
  const std::string extension = lower_extension(file);
  return extension == ".jsonl" || extension == ".ndjson" ? TableFormat::JsonLines : TableFormat::Csv;
}

std::string table_header(TableFormat format) {
  if (format == TableFormat::JsonLines) return {};
  std::string header;
  for (const std::string_view column : kColumns) header.append(column) += ',';
  header.back() = '\n';
  return header;
}

void append_rows(std::string& text, const FrameRows& rows, TableFormat format) {
  const bool json = format == TableFormat::JsonLines;
  std::vector<std::string> classes{json ? "null" : ""};
  std::size_t longest_row = kColumns.size() * 2 * kLongestNumber;
  for (const std::string& name : rows.class_names)
    longest_row += classes.emplace_back(json ? json_string(name) : csv_cell(name)).size();

  std::string line(longest_row, '\0');
  for (std::size_t index = 0; index < rows.segments.size(); ++index) {
    RowWriter row(line.data(), format);
    row.integer(rows.frame);
    row.fixed<6>(rows.time_s);
    row.integer(static_cast<i64>(index) + 1);
    row.integer(rows.tracks.at(index));
    row.text(classes.at(rows.segments[index].class_index + 1));
    write_measurements(row, rows.segments[index]);
    text.append(line.data(), row.end_row());
  }
}

}  // namespace voxscope
