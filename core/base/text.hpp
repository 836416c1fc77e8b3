#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/geometry.hpp"

// Pieces of flags, headers and tables. None depends on the locale.

namespace voxscope {

constexpr std::string_view kBlanks = " \t\r\n\f\v";

/// With ASCII letters lowered.
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text, std::string_view padding = kBlanks);
std::string_view without_bom(std::string_view text);
/// Without a number's plus sign, which from_chars refuses.
std::string_view without_plus(std::string_view text);
/// Takes the first line off `text`, whichever system's line end it has.
std::string_view take_line(std::string_view& text);

/// The pieces between separators that are not empty.
std::vector<std::string_view> words_of(std::string_view text, std::string_view separators = kBlanks);
/// A file's text for a message: in quotes, short and printable.
std::string excerpt(std::string_view text);

/// The number that all of `text` spells, if it fits the type.
template <class T>
std::optional<T> number_in(std::string_view text) {
  text = without_plus(text);
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

/// The double that a float's shortest text spells, so that 0.1 does not become 0.10000000149.
double as_written(float value);

/// The size that "WxH" spells, if both sides are above 0.
std::optional<Size2> size_in(std::string_view text);

/// The nearest of 1, 2 and 5 times a power of ten, for a scale that people read.
double round_step(double value);

}  // namespace voxscope
