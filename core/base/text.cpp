#include "core/base/text.hpp"

#include <fmt/core.h>
#include <cmath>

namespace voxscope {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lowered;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  const std::size_t first = text.find_first_not_of(padding);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t first = text.find_first_not_of(separators); first != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, first);
    words.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return words;
}

double as_written(float value) { return number_in<double>(fmt::format("{}", value)).value_or(value); }

std::optional<Size2> size_in(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return {};
  const Size2 size{number_in<int>(text.substr(0, cross)).value_or(0),
                   number_in<int>(text.substr(cross + 1)).value_or(0)};
  return size.empty() ? std::nullopt : std::optional(size);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::string shown(text.substr(0, kLongest));
  for (char& letter : shown)
    if (letter < ' ' || letter > '~') letter = '?';
  return '"' + shown + (text.size() > kLongest ? "...\"" : "\"");
}

double round_step(double value) {
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  const double lead = value / decade;
  return decade * (lead < 1.4 ? 1 : (lead < 3.2 ? 2 : (lead < 7.1 ? 5 : 10)));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : lesser<std::size_t>(text.size(), 1));
  return line;
}

}  // namespace voxscope
