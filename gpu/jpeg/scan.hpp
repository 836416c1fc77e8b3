#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/base/geometry.hpp"

namespace voxscope::jpeg {

/// As a DHT segment states it.
struct HuffmanTable {
  std::array<u8, 16> counts;  ///< Of the codes of 1 to 16 bits.
  std::array<u8, 256> symbols;
  bool operator==(const HuffmanTable&) const = default;
};

struct Component {
  Size2 blocks;                ///< In one MCU.
  std::array<u16, 64> quanta;  ///< Row by row.
  HuffmanTable dc, ac;
};

/// The one scan of a baseline JPEG whose header has been read.
struct Scan {
  Size2 size;
  std::vector<Component> components;  ///< Y alone, or Y, Cb and Cr.
  u32 restart_interval = 0;           ///< In MCUs. 0: none.
  std::span<const u8> bytes;          ///< The entropy-coded data, and the marker that ends the picture.
};

}  // namespace voxscope::jpeg
