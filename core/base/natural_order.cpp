#include "core/base/natural_order.hpp"

#include <algorithm>
#include <cctype>
#include <compare>
#include <tuple>

namespace voxscope {
namespace {

/// Reads a name as letters and numbers.
class Name {
 public:
  Name(std::string_view text, bool has_decimals) : text_(text), has_decimals_(has_decimals) {}

  struct Number {
    bool is_negative = false;
    /// Compares as its value does, however long it is: the count of whole digits, those, and the decimals.
    std::tuple<std::size_t, std::string_view, std::string_view> size;
  };

  bool ended() const { return at_ == text_.size(); }

  /// What decides between a letter and a number, and between letters. An extension's point comes first.
  int rank() const {
    if (is_digit(at_) || is_minus()) return '0';
    return text_[at_] == '.' ? 0 : std::tolower(static_cast<unsigned char>(text_[at_]));
  }

  void skip_letter() { ++at_; }

  Number take_number() {
    const bool is_negative = is_minus();
    if (is_negative) ++at_;
    const bool follows_point = at_ > 1 && text_[at_ - 1] == '.' && is_digit(at_ - 2);
    std::string_view whole = take_digits(), decimals;
    whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
    // Three numbers with points between them are a date or a version.
    if (const std::size_t point = at_; has_decimals_ && !follows_point && is_point(point)) {
      ++at_;
      decimals = take_digits();
      if (is_point(at_)) decimals = {}, at_ = point;
    }
    return {is_negative, {whole.size(), whole, decimals.substr(0, decimals.find_last_not_of('0') + 1)}};
  }

 private:
  bool is_digit(std::size_t at) const { return at < text_.size() && text_[at] >= '0' && text_[at] <= '9'; }
  bool is_point(std::size_t at) const { return is_digit(at + 1) && text_[at] == '.'; }
  /// After a letter or a digit it is a hyphen.
  bool is_minus() const {
    return text_[at_] == '-' && is_digit(at_ + 1) &&
           (at_ == 0 || text_[at_ - 1] == '_' || text_[at_ - 1] == '=');
  }

  std::string_view take_digits() {
    const std::size_t first = at_;
    while (is_digit(at_)) ++at_;
    return text_.substr(first, at_ - first);
  }

  std::string_view text_;
  bool has_decimals_;
  std::size_t at_ = 0;
};

std::strong_ordering compare(std::string_view first, std::string_view second, bool has_decimals) {
  Name a(first, has_decimals), b(second, has_decimals);
  while (!a.ended() && !b.ended()) {
    if (a.rank() != b.rank()) return a.rank() <=> b.rank();
    if (a.rank() != '0') {
      a.skip_letter();
      b.skip_letter();
      continue;
    }
    const Name::Number x = a.take_number(), y = b.take_number();
    if (x.is_negative != y.is_negative) return y.is_negative <=> x.is_negative;
    if (x.size != y.size) return x.is_negative ? y.size <=> x.size : x.size <=> y.size;
  }
  return b.ended() <=> a.ended();
}

bool is_before(std::string_view a, std::string_view b, bool has_decimals) {
  const std::strong_ordering order = compare(a, b, has_decimals);
  return std::is_eq(order) ? a < b : std::is_lt(order);
}

}  // namespace

bool naturally_before(std::string_view a, std::string_view b) { return is_before(a, b, true); }

void sort_naturally(std::vector<std::string>& names) {
  std::ranges::sort(names, naturally_before);
  const auto are_counters = [](std::string_view a, std::string_view b) {
    return std::is_eq(compare(a, b, true)) && std::is_neq(compare(a, b, false));
  };
  if (std::ranges::adjacent_find(names, are_counters) != names.end())
    std::ranges::sort(names, [](std::string_view a, std::string_view b) { return is_before(a, b, false); });
}

}  // namespace voxscope
