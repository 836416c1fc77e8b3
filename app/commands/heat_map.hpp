#pragma once

#include <string>

#include "core/results/tuning_report.hpp"

namespace voxscope {

/// Each kernel's shapes over their times. With `colour`, cells run from green for the best to red for
/// twice its time.
std::string heat_map(const TuningReport& report, bool colour);

}  // namespace voxscope
