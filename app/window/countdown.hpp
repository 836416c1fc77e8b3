#pragma once

#include <cmath>
#include <functional>

#include "core/base/clock.hpp"
#include "ui/model.hpp"

namespace voxscope {

/// Something that is to be done in a few seconds, with the time left on show.
struct Countdown {
  std::string_view caption;
  double seconds;
  std::function<void()> then;
  Clock::time_point start = Clock::now();

  ui::CountdownSign sign() const {
    return {caption, greater(static_cast<int>(std::ceil(seconds - seconds_since(start))), 0)};
  }
};

}  // namespace voxscope
