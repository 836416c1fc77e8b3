#include "gpu/jpeg/cut_scan.hpp"

#include <algorithm>
#include <string_view>

namespace voxscope::jpeg {
namespace {

/// False if the table is invalid, or has long codes where only an unheard-of one would.
bool append_codes(const HuffmanTable& table, bool is_dc, std::vector<Code>& codes) {
  const auto entries = codes.insert(codes.end(), Code::kTableSize, Code::of(1, 0, Code::kInvalid));
  u32 first = 0;  // The least 16 bits that start with the next code.
  std::size_t count = 0;
  for (u32 length = 1; length <= table.counts.size(); ++length) {
    for (int i = 0; i < table.counts[length - 1]; ++i) {
      const u32 last = first + (0x10000 >> length) - 1;
      const bool has_entries = length <= Code::kShortBits || first >= Code::kFirstLong;
      if (last >= 0xFFFF || !has_entries || count == table.symbols.size()) return false;
      const u32 zeros = table.symbols[count] / 16, value_bits = table.symbols[count] % 16;
      if (is_dc && zeros > 0) return false;
      const bool ends_block = !is_dc && value_bits == 0 && zeros < 15;
      std::fill(entries + Code::index_of(first), entries + Code::index_of(last) + 1,
                Code::of(length, value_bits, ends_block ? Code::kEndOfBlock : zeros + 1));
      first = last + 1;
      ++count;
    }
  }
  return true;
}

}  // namespace

bool CutScan::remove_markers(std::span<const u8> stuffed, u32 intervals) {
  constexpr u8 kFirstRestart = 0xD0, kEndOfImage = 0xD9;
  const std::string_view text(reinterpret_cast<const char*>(stuffed.data()), stuffed.size());
  bytes_.clear();
  ends_.clear();
  for (std::size_t at = 0; ends_.size() <= intervals;) {
    const std::size_t escape = text.find('\xFF', at), marker = text.find_first_not_of('\xFF', escape);
    if (marker == std::string_view::npos) return false;
    const bool is_data = stuffed[marker] == 0;
    bytes_.insert(bytes_.end(), &stuffed[at], &stuffed[escape + (is_data ? 1 : 0)]);
    at = marker + 1;
    if (is_data) continue;
    ends_.push_back(static_cast<u32>(bytes_.size()));
    // Some cameras put a restart marker after the last interval too.
    if (stuffed[marker] == kEndOfImage)
      return ends_.size() >= intervals && ends_[intervals - 1] == ends_.back();
    if (stuffed[marker] != kFirstRestart + (ends_.size() - 1) % 8) return false;
  }
  return false;
}

bool CutScan::cut(const Scan& scan, u32 intervals) {
  codes.clear();
  for (const Component* component : {&scan.components.front(), &scan.components.back()})
    if (!append_codes(component->dc, true, codes) || !append_codes(component->ac, false, codes)) return false;
  if (!remove_markers(scan.bytes, intervals)) return false;

  // A symbol may end a word past the data, and a reader is two words ahead of that.
  words.assign(bytes_.size() / 4 + 4, 0);
  std::ranges::copy(bytes_, reinterpret_cast<u8*>(words.data()));
  for (u32& word : words) word = __builtin_bswap32(word);

  pieces.clear();
  u32 bit = 0;
  for (u32 interval = 0; interval < intervals; ++interval) {
    pieces.push_back({bit, interval});
    for (const u32 end = 8 * ends_[interval]; bit < end;) {
      bit = lesser(bit + kPieceBits, end);
      pieces.push_back({bit, interval});
    }
  }
  pieces.push_back({bit, intervals});
  return true;
}

bool CutScan::is_used_up(std::span<const u32> interval_ends) const {
  constexpr u32 kFewBytes = 32;
  for (std::size_t interval = 0; interval < interval_ends.size(); ++interval) {
    const u32 used = divide_up(interval_ends[interval], 8U), end = ends_[interval];
    if (used == 0 || used > end) return false;
    if (end - used <= kFewBytes) continue;
    const auto last = std::span(bytes_).subspan(end - kFewBytes, kFewBytes);
    if (last[0] == 0xFF || std::ranges::count(last, last[0]) != std::ssize(last)) return false;
  }
  return true;
}

}  // namespace voxscope::jpeg
