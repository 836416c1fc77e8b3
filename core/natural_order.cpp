#include "core/natural_order.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace voxscope {
namespace {

bool starts_with_digit(std::string_view text) { return text.front() >= '0' && text.front() <= '9'; }

/// Removes the leading digits. The result compares as their number does, however long that is.
std::pair<std::size_t, std::string_view> take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of('0'), text.size()));
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return {digits.size(), digits};
}

int take_letter(std::string_view& text) {
  const auto letter = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  return std::tolower(letter);
}

}  // namespace

bool naturally_before(std::string_view a, std::string_view b) {
  const bool tie = a < b;
  while (!a.empty() && !b.empty()) {
    const std::strong_ordering order = starts_with_digit(a) && starts_with_digit(b)
                                           ? take_number(a) <=> take_number(b)
                                           : take_letter(a) <=> take_letter(b);
    if (std::is_neq(order)) return std::is_lt(order);
  }
  return a.empty() && b.empty() ? tie : a.empty();
}

}  // namespace voxscope
