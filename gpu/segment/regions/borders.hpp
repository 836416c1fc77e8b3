#pragma once

#include "core/base/view.hpp"
#include "gpu/device/intrinsics.hpp"

namespace voxscope {

/// Two rows whose segments touch, the lower first.
struct alignas(8) Border {
  u32 low, high;

  VOXSCOPE_HD static Border between(u32 a, u32 b) { return {lesser(a, b), greater(a, b)}; }
};

/// The borders in one tile of the picture. The lanes of a warp share it, and must all make the same calls.
/// A list keeps them all busy, where in the picture most would find no border at their pixel.
class BorderList {
 public:
  static constexpr int kColumns = 32, kRows = 8;
  static constexpr int kRoom = 2 * kColumns * kRows;

  VOXSCOPE_HD BorderList(Border* borders, int lane) : borders_(borders), lane_(lane) {}

  VOXSCOPE_HD u32 length() const { return length_; }

  VOXSCOPE_HD void append_if(bool is_wanted, Border border) {
    const u32 wanted = lane_bits(is_wanted);
    if (is_wanted) borders_[length_ + count_bits(wanted & ((1U << lane_) - 1))] = border;
    length_ += count_bits(wanted);
  }

  /// Lists the borders to the right of each pixel and below it, less those that a neighbour lists.
  VOXSCOPE_HD void find(DeviceView<const u32> labels, Vec2i corner, u32 capacity) {
    for (int step = 0; step < kColumns; step += kLanes) {
      const int x = corner.x + step + lane_;
      const bool has_own = x < labels.extent.x, has_right = x + 1 < labels.extent.x;
      u32 own[kRows + 2], right[kRows + 2];
      VOXSCOPE_UNROLL
      for (int i = 0; i < kRows + 2; ++i) {
        const int y = corner.y + i - 1;
        const bool exists = y >= 0 && y < labels.extent.y;
        const u32* line = labels.row(exists ? y : 0);
        own[i] = lesser((exists && has_own ? line[x] : 0) - 1, capacity);
        right[i] = lesser((exists && has_right ? line[x + 1] : 0) - 1, capacity);
      }
      VOXSCOPE_UNROLL
      for (int i = 1; i <= kRows; ++i) {
        const u32 a = own[i], beside = right[i], below = own[i + 1];
        // No short cuts, which would be branches.
        const bool is_listed = ((own[i - 1] == a) & (right[i - 1] == beside)) | (own[i - 1] == beside) |
                               (below == beside) | (right[i - 1] == a) | (right[i + 1] == a);
        append_if((a != beside) & (greater(a, beside) < capacity) & !is_listed, Border::between(a, beside));
        append_if((a != below) & (greater(a, below) < capacity) & ((beside != a) | (right[i + 1] != below)),
                  Border::between(a, below));
      }
    }
    meet_lanes();
  }

 private:
  Border* borders_;
  int lane_;
  u32 length_ = 0;
};

}  // namespace voxscope
