#include "app/sources/files/name_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/frames/stamps.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNameDigits = "0123456789";
constexpr Range<double> kUnixSeconds{9.4e8, 4.2e9};

/// Without extensions, and without their folder if they share one.
std::vector<std::string> bare_names(std::span<const fs::path> files) {
  const bool share_folder = files.front().parent_path() == files.back().parent_path();
  std::vector<std::string> names;
  for (const fs::path& file : files)
    names.push_back(share_folder ? file.stem() : file.parent_path() / file.stem());
  return names;
}

/// A run of digits in a name.
struct DigitRun {
  std::string_view digits, before;
  long double value() const { return number_in<long double>(digits).value_or(0); }
};

std::vector<DigitRun> runs_in(std::string_view name) {
  std::vector<DigitRun> runs;
  for (std::size_t start = 0; (start = name.find_first_of(kNameDigits)) != std::string_view::npos;) {
    const std::size_t end = std::min(name.find_first_not_of(kNameDigits, start), name.size());
    runs.push_back({name.substr(start, end - start), name.substr(0, start)});
    name.remove_prefix(end);
  }
  return runs;
}

long double as_fraction(std::string_view digits) {
  return DigitRun{digits}.value() / std::pow(10.0L, digits.size());
}

/// Takes a date and its time of day off the front, however they are punctuated, and gives their seconds.
std::optional<long double> take_date(std::span<const DigitRun>& runs) {
  using namespace std::chrono;
  constexpr std::size_t kLength = 14;
  std::string digits;
  std::size_t taken = 0;
  while (digits.size() < kLength && taken < runs.size()) digits += runs[taken++].digits;
  if (digits.size() < kLength || !digits.starts_with("20")) return {};
  const auto field = [&](int at, int length = 2) { return std::stoi(digits.substr(at, length)); };
  const year_month_day date = year(field(0, 4)) / field(4) / field(6);
  if (!date.ok() || field(8) > 23 || field(10) > 59 || field(12) > 59) return {};
  runs = runs.subspan(taken);
  const seconds time =
      sys_days(date).time_since_epoch() + hours(field(8)) + minutes(field(10)) + seconds(field(12));
  return static_cast<long double>(time.count()) + as_fraction(digits.substr(kLength));
}

/// The number at one place in every name.
struct NameField {
  std::vector<long double> values, as_decimals;
  std::size_t width = 0;
  bool follows_point = false, is_date = false;

  bool is_constant() const { return std::ranges::count(values, values.front()) == std::ssize(values); }
  bool rises() const { return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end(); }
};

/// None unless the names are of one form.
std::vector<NameField> fields_in(const std::vector<std::string>& names) {
  std::vector<NameField> fields;
  for (const std::string& name : names) {
    const std::vector<DigitRun> all = runs_in(name);
    std::size_t place = 0;
    for (std::span runs(all); !runs.empty(); ++place) {
      const DigitRun run = runs.front();
      const std::optional<long double> date = take_date(runs);
      if (!date) runs = runs.subspan(1);
      if (&name == names.data())
        fields.push_back({.follows_point = run.before == ".", .is_date = date.has_value()});
      if (place == fields.size()) return {};
      fields[place].values.push_back(date.value_or(run.value()));
      fields[place].as_decimals.push_back(as_fraction(run.digits));
      fields[place].width = std::max(fields[place].width, run.digits.size());
    }
    if (place != fields.size()) return {};
  }
  return fields;
}

/// Adds `next` to `field` if it is its fraction: decimals, or the nanoseconds after the seconds as ROS has
/// them. A counter is none, as in cam1.0007.exr or 1700000000_0007.png.
bool join_fraction(NameField& field, const NameField& next) {
  const double step = usual_step(next.values);
  const bool is_seconds = kUnixSeconds.contains(static_cast<double>(field.values.front()));
  const long double unit = std::pow(1000.0L, (next.width + 2) / 3);
  if (next.follows_point ? field.is_constant() && step == 1 && next.width > 2
                         : !is_seconds || step < unit / 500)
    return false;
  for (std::size_t index = 0; index < field.values.size(); ++index)
    field.values[index] += next.follows_point ? next.as_decimals[index] : next.values[index] / unit;
  return true;
}

}  // namespace

NameSeries series_in(std::span<const fs::path> files) {
  constexpr double kLongestCounterStep = 9;
  std::vector<NameField> fields = fields_in(bare_names(files));
  NameSeries series;
  double least_step = HUGE_VAL;
  int varying = 0;
  for (std::size_t place = 0; place < fields.size(); ++place) {
    NameField& field = fields[place];
    const bool has_fraction = place + 1 < fields.size() && join_fraction(field, fields[place + 1]);
    if (has_fraction) ++place;
    if (!field.is_constant()) ++varying;
    if (!field.rises()) continue;
    const double step = usual_step(field.values);
    const std::vector<double> seconds = field.is_date
                                            ? std::vector<double>(field.values.begin(), field.values.end())
                                            : stamps_in_seconds(field.values);
    const bool is_clock = kUnixSeconds.contains(seconds.front());
    if (!series.is_unix_time && (is_clock || has_fraction || step > kLongestCounterStep)) {
      series.times_s = seconds;
      series.is_unix_time = is_clock && !field.is_date;
    }
    if (step <= least_step) {
      series.counts.assign(field.values.begin(), field.values.end());
      least_step = step;
    }
  }
  // One of several numbers may rise by chance, as the scenes' do in 3_10.png and 4_11.png.
  if (varying > 1 && series.times_s.empty()) series.counts.clear();
  return series;
}

std::vector<std::string> distinct_parts(std::span<const fs::path> files) {
  std::vector<std::vector<std::string>> parts;
  std::map<std::string, std::size_t> names_with;
  for (const std::string& name : bare_names(files)) {
    std::vector<std::string>& own = parts.emplace_back();
    // A number is marked with its place, since it may equal a constant one elsewhere in the name.
    for (const DigitRun& run : runs_in(name)) own.push_back(fmt::format("{}/{}", own.size(), run.value()));
    for (const std::string_view word : words_of(name, "0123456789/._- "))
      own.push_back(fmt::format("/{}", word));
    for (const std::string& part : std::set(own.begin(), own.end())) ++names_with[part];
  }
  std::vector<std::string> distinct;
  for (const std::vector<std::string>& own : parts) {
    std::string& text = distinct.emplace_back();
    for (const std::string& part : own)
      if (names_with[part] < files.size()) text += part.substr(part.find('/'));
  }
  return distinct;
}

}  // namespace voxscope
