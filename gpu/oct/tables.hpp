#pragma once

#include <vector>

#include "core/results/requests.hpp"
#include "gpu/oct/line_steps.hpp"

namespace voxscope::oct {

/// What is the same for every line of every frame, worked out on the host. See Job for each table.
struct Tables {
  std::vector<float> background;
  std::vector<u32> positions;
  std::vector<Factor> weights, twiddles, chirp_spectrum;
  std::vector<Tap> taps;
};

/// Throws an Error if the length is past the limits, or a curve has another length or is not finite.
Tables make_tables(int length, const OctSettings& settings, const OctCurves& curves);

}  // namespace voxscope::oct
