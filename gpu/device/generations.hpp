#pragma once

#include <utility>

#include "gpu/device/device.hpp"

namespace voxscope {

/// State that a frame derives from the frame before. Both are kept, so that running a frame again,
/// after an overflow or with new settings, gives what running it once would have.
template <class State>
class Generations {
 public:
  explicit Generations(Device& device) : previous_(device), current_(device) {}

  void next_frame() {
    if (written_) std::swap(previous_, current_);
    has_previous_ = std::exchange(written_, false);
  }
  void forget() { has_previous_ = written_ = false; }

  /// Null unless the frame before wrote its state.
  const State* previous() const { return has_previous_ ? &previous_ : nullptr; }
  State& write() {
    written_ = true;
    return current_;
  }

 private:
  State previous_, current_;
  bool has_previous_ = false;
  bool written_ = false;
};

}  // namespace voxscope
