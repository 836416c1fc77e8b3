#pragma once

#include "gpu/device/intrinsics.hpp"

// Huffman decoding in parallel. The bits are cut into pieces, and each piece is decoded on the guess that an
// MCU starts there. A wrong guess often falls into step with the true symbols before the piece ends. So each
// thread reads on from its piece until it leaves a later one just as that one's guess did: if its own exit is
// true, so is that one. Following those links from the start gives the true exits, from which the
// coefficients are written.

namespace voxscope::jpeg {

/// A prime, so that the guesses in a flat area, whose bits repeat, try every alignment.
constexpr u32 kPieceBits = 251;
/// A thread gives up after so many pieces, which leaves its restart interval unfinished.
constexpr u32 kLongestLink = 512;
constexpr u32 kNoPiece = ~0U, kNoRound = ~0U;

/// What a Huffman code stands for, in an entry of a lookup table.
struct Code {
  static constexpr u32 kEndOfBlock = 64, kInvalid = 127;  ///< Values of `advance`.
  /// A table is indexed by the next 11 bits, and then by all 16 from `kFirstLong` on, where the long codes
  /// lie.
  static constexpr u32 kShortBits = 11, kFirstLong = 0xFC00;
  static constexpr u32 kTableSize = (1 << kShortBits) + 0x10000 - kFirstLong;
  u16 packed;

  static constexpr Code of(u32 code_bits, u32 value_bits, u32 advance) {
    return {static_cast<u16>((code_bits + value_bits) | value_bits << 5 | advance << 9)};
  }
  VOXSCOPE_HD static constexpr u32 index_of(u32 sixteen_bits) {
    return sixteen_bits < kFirstLong ? sixteen_bits >> (16 - kShortBits)
                                     : sixteen_bits - kFirstLong + (1 << kShortBits);
  }
  VOXSCOPE_HD u32 all_bits() const { return packed & 31; }
  VOXSCOPE_HD u32 value_bits() const { return packed >> 5 & 15; }
  /// How many coefficients it passes, with the one that it gives.
  VOXSCOPE_HD u32 advance() const { return packed >> 9; }
};

/// It starts where the one before ends. Each restart interval opens with an empty one, whose exit is true.
struct Piece {
  u32 end, interval;
};

/// Everything that decides how the next bits are read.
struct Place {
  u32 bit, block, coefficient;  ///< In the scan, the MCU and the block.
};

/// The blocks that a stretch of bits finishes, and the sums of its DC differences, which may wrap.
struct Tally {
  u32 blocks, luma, blue, red;

  VOXSCOPE_HD Tally operator+(const Tally& other) const {
    return {blocks + other.blocks, luma + other.luma, blue + other.blue, red + other.red};
  }
};

/// From a piece's exit to a later one's.
struct Link {
  Tally tally;
  u32 piece;
};

struct Exit {
  Place place;
  u32 link_end;  ///< The bit up to which its thread read on.
  u32 round;     ///< The first in which it is known to be true.
  Tally tally;   ///< If it is: from the picture's start, with the sums from its interval's.
};

struct CodedBits {
  const u32* words;     ///< The first bit is the highest. Three spare words follow the last.
  const Code* codes;    ///< Tables for luma's DC and AC, then chroma's.
  const Piece* pieces;  ///< One more, of no interval, follows the last.
  u32 luma_blocks, chroma_blocks, mcu_blocks, interval_blocks, all_blocks;
};

/// Every symbol takes at least one bit, so a loop up to a bit ends.
class SymbolReader {
 public:
  struct Symbol {
    Code code;
    u32 coefficient;  ///< In zigzag order. Damage can put it past the block.
    u32 value;        ///< Two's complement. For DC, the component's sum so far.
  };

  VOXSCOPE_HD SymbolReader(const CodedBits& bits, Place start, Tally before = {})
      : place(start), tally(before), bits_(bits) {
    const u32* words = bits.words + start.bit / 32;
    window_ = u64{words[0]} << 32 | words[1];
    ahead_ = words[2];
  }

  VOXSCOPE_HD Symbol next() {
    const bool is_dc = place.coefficient == 0, is_luma = place.block < bits_.luma_blocks;
    const auto front = static_cast<u32>(window_ << place.bit % 32 >> 32);
    const u32 table = (is_luma ? 0 : 2) + (is_dc ? 0 : 1);
    const Code code = bits_.codes[table * Code::kTableSize + Code::index_of(front >> 16)];
    const u32 mask = (1U << code.value_bits()) - 1, stated = front >> (32 - code.all_bits()) & mask;
    u32 value = stated > mask / 2 ? stated : stated - mask;
    if (is_dc) {
      const bool is_red = place.block >= bits_.luma_blocks + bits_.chroma_blocks;
      tally = tally + Tally{0, is_luma ? value : 0, is_luma || is_red ? 0 : value, is_red ? value : 0};
      value = is_luma ? +tally.luma : (is_red ? +tally.red : +tally.blue);
    }

    const bool leaves_word = place.bit % 32 + code.all_bits() >= 32;
    place.bit += code.all_bits();
    if (leaves_word) {
      window_ = window_ << 32 | ahead_;
      ahead_ = bits_.words[place.bit / 32 + 2];
    }
    place.coefficient += code.advance();
    const Symbol symbol{code, place.coefficient - 1, value};
    if (place.coefficient >= 64) {
      place.coefficient = 0;
      place.block = place.block + 1 < bits_.mcu_blocks ? place.block + 1 : 0;
      ++tally.blocks;
    }
    return symbol;
  }

  VOXSCOPE_HD void read_to(u32 end) {
    while (place.bit < end) next();
  }

  Place place;
  Tally tally;

 private:
  const CodedBits& bits_;
  u64 window_;
  u32 ahead_;  ///< Loaded a word early, so that no symbol waits for it.
};

struct GuessExits {
  CodedBits bits;
  Exit* exits;

  VOXSCOPE_HD void operator()(int index) const {
    const Piece piece = bits.pieces[index];
    const u32 start = index == 0 ? 0 : bits.pieces[index - 1].end;
    SymbolReader reader(bits, {start, 0, 0});
    reader.read_to(piece.end);
    exits[index] = {
        reader.place, 0, start == piece.end ? 0 : kNoRound, {piece.interval * bits.interval_blocks, 0, 0, 0}};
  }
};

struct LinkExits {
  CodedBits bits;
  Exit* exits;
  Link* links;

  VOXSCOPE_HD void operator()(int index) const {
    const u32 interval = bits.pieces[index].interval, last = index + kLongestLink;
    SymbolReader reader(bits, exits[index].place);
    u32 piece = index;
    bool has_met = false;
    while (!has_met && piece < last && bits.pieces[piece + 1].interval == interval) {
      const Place guess = exits[++piece].place;
      reader.read_to(bits.pieces[piece].end);
      has_met = reader.place.bit == guess.bit && reader.place.block == guess.block &&
                reader.place.coefficient == guess.coefficient;
    }
    exits[index].link_end = reader.place.bit;
    links[index] = {reader.tally, has_met ? piece : kNoPiece};
  }
};

/// One round of pointer jumping. It makes the links 16 times as long, and knows 16 times as many true exits.
struct FollowLinks {
  static constexpr u32 kJump = 16;
  Exit* exits;
  const Link* links;
  Link* longer_links;
  u32 round;

  VOXSCOPE_HD void operator()(int index) const {
    const bool is_true = atomic_read(&exits[index].round) <= round;
    Link link = links[index];
    for (u32 jump = 1; jump < kJump && link.piece != kNoPiece; ++jump) {
      if (is_true) {
        exits[link.piece].tally = exits[index].tally + link.tally;
        atomic_write(&exits[link.piece].round, round + 1);
      }
      const Link further = links[link.piece];
      link = {link.tally + further.tally, further.piece};
    }
    longer_links[index] = link;
  }
};

struct WriteCoefficients {
  CodedBits bits;
  const Exit* exits;
  u16* coefficients;   ///< Zeros before. 64 for each block, in the scan's order.
  u32* interval_ends;  ///< The bit after each interval's last block.
  u32* is_damaged;

  VOXSCOPE_HD void operator()(int index) const {
    const Exit exit = exits[index];
    if (exit.round == kNoRound) return;
    const u32 interval = bits.pieces[index].interval;
    const u32 end_block = lesser((interval + 1) * bits.interval_blocks, bits.all_blocks);
    SymbolReader reader(bits, exit.place, exit.tally);
    while (reader.place.bit < exit.link_end && reader.tally.blocks < end_block) {
      u16* block = coefficients + std::size_t{reader.tally.blocks} * 64;
      const SymbolReader::Symbol symbol = reader.next();
      if (symbol.coefficient < 64)
        block[symbol.coefficient] = static_cast<u16>(symbol.value);
      else if (symbol.code.advance() != Code::kEndOfBlock)
        atomic_write(is_damaged, 1U);
    }
    if (exit.tally.blocks < end_block && reader.tally.blocks == end_block)
      interval_ends[interval] = reader.place.bit;
  }
};

}  // namespace voxscope::jpeg
