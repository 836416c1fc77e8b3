#pragma once

#include "gpu/jpeg/huffman_steps.hpp"
#include "gpu/jpeg/scan.hpp"

namespace voxscope::jpeg {

/// A scan as the kernels read it, on the host. See `CodedBits`.
class CutScan {
 public:
  /// False unless the tables are valid and the markers are those of so many restart intervals.
  bool cut(const Scan& scan, u32 intervals);
  /// Whether the last block of each interval ends within it, with no more than padding to spare.
  bool is_used_up(std::span<const u32> interval_ends) const;

  std::vector<u32> words;
  std::vector<Code> codes;
  std::vector<Piece> pieces;

 private:
  bool remove_markers(std::span<const u8> stuffed, u32 intervals);

  std::vector<u8> bytes_;
  std::vector<u32> ends_;  ///< Of the intervals, in `bytes_`.
};

}  // namespace voxscope::jpeg
