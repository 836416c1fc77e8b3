#pragma once

#include <vector>

#include "core/frames/history.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/scenes/figures/bodies/troupe.hpp"
#include "gpu/scenes/figures/shape.hpp"

namespace voxscope::rain {

/// Cubes that fall on the stage, bounce, pile up and are swept away.
class Rain {
 public:
  explicit Rain(Device& device) : device_(device) {}

  /// The stage with the rain as it is at the frame's time, and without those who have crumbled.
  FiguresShape fall_on(FiguresShape stage, std::span<const bodies::Body> cast, const Moment& moment,
                       bool has_floor);

 private:
  struct State {
    explicit State(Device& device) : drops(device) {}
    std::size_t bytes() const { return drops.bytes(); }

    Buffer<Drop> drops;
    double time_s = 0;  ///< Up to which it has ticked.
    u32 tick = 0;
    std::vector<u32> crumbled;  ///< People's ids.
  };

  Device& device_;
  History<State, Size3> states_;
  Buffer<u8> solid_{device_};
  Buffer<Drop> plans_{device_};
  Buffer<u32> bids_{device_};
};

}  // namespace voxscope::rain
