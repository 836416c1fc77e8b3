#include "core/base/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/base/text.hpp"

namespace voxscope {
namespace {

struct Unit {
  std::string_view spellings;  ///< In lower case. The first is the one to show.
  double size;
};

// ImageJ writes a sign outside ASCII as an escape, or in Latin-1.
constexpr std::array<Unit, 9> kLengths{{
    {"pm picometer picometre", 1e-12},
    {"angstrom Å å \u212B \\u00c5 \\u212b \xC5", 1e-10},
    {"nm nanometer nanometre", 1e-9},
    {"um µm \u03BCm \\u00b5m \\u03bcm \xB5m micron micrometer micrometre", 1e-6},
    {"mm millimeter millimetre", 1e-3},
    {"cm centimeter centimetre", 1e-2},
    {"in inch inche", 0.0254},
    {"m meter metre", 1},
    {"km kilometer kilometre", 1e3},
}};
constexpr std::array<Unit, 7> kTimes{{
    {"ns nsec nanosecond", 1e-9},
    {"us µs \u03BCs \\u00b5s \xB5s usec µsec \\u00b5sec microsecond", 1e-6},
    {"ms msec millisecond", 1e-3},
    {"s sec second", 1},
    {"min m minute", 60},
    {"h hr hour", 3600},
    {"d day", 86400},
}};

const Unit* find_unit(std::span<const Unit> units, std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  for (const Unit& unit : units) {
    for (const std::string_view spelling : words_of(unit.spellings))
      if (word == spelling || (spelling.size() > 1 && word == std::string(spelling) + 's')) return &unit;
  }
  return nullptr;
}

}  // namespace

std::string length_unit(std::string_view text) {
  if (const Unit* unit = find_unit(kLengths, text)) return std::string(words_of(unit->spellings).front());
  const std::string word = lower_case(trimmed(text));
  const bool is_plain = word.size() <= 20 &&
                        std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return is_plain && !word.starts_with("pixel") && word != "px" ? std::string(trimmed(text)) : "";
}

std::optional<double> length_ratio(std::string_view from, std::string_view to) {
  if (from == to) return 1;
  const Unit* source = find_unit(kLengths, from);
  const Unit* target = find_unit(kLengths, to);
  return source != nullptr && target != nullptr ? std::optional(source->size / target->size) : std::nullopt;
}

std::optional<Length> length_in(std::string_view text) {
  text = without_plus(trimmed(text));
  Length length;
  const char* rest = std::from_chars(text.begin(), text.end(), length.value).ptr;
  length.unit = length_unit({rest, text.end()});
  return length.value > 0 && std::isfinite(length.value) && !length.unit.empty() ? std::optional(length)
                                                                                 : std::nullopt;
}

std::optional<double> seconds_in(std::string_view unit) {
  const Unit* found = find_unit(kTimes, unit);
  return found != nullptr ? std::optional(found->size) : std::nullopt;
}

}  // namespace voxscope
