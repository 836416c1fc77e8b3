#pragma once

#include "core/frames/frame.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// What the finite values of some float frames are like.
struct FloatValues {
  Range<float> range{HUGE_VALF, -HUGE_VALF};
  bool are_whole = true;
  bool operator==(const FloatValues&) const = default;

  /// It must be plain.
  void add(const FrameView& frame);
  /// 0:1 if they fit it. Otherwise a range with room to spare, in which a step is a power of ten so that
  /// measurements keep their digits, and the white level that shows them.
  InputSettings suited_input() const;
};

}  // namespace voxscope
