#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/settings/launch_shape.hpp"

namespace voxscope {

/// One cell of the tuning heat map.
struct ShapeTime {
  enum class Outcome { Waiting, Timed, Refused, OutputDiffers };

  Size3 shape;
  Outcome outcome = Outcome::Waiting;
  float time_us = 0;  ///< The median, once timed.
};

/// One row of the heat map.
struct KernelTuning {
  const Kernel* kernel = nullptr;
  std::vector<ShapeTime> shapes;
  std::optional<ShapeTime> best;  ///< The winner so far.
};

struct TuningReport {
  std::string device;
  Size2 frame;
  std::vector<KernelTuning> kernels;  ///< Those that the settings use, in running order.
  float progress = 0;                 ///< 0 to 1.
};

}  // namespace voxscope
