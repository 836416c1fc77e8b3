#pragma once

#include "core/requests.hpp"

namespace voxscope {

/// The curves that the settings name. Throws an Error if a file cannot be read.
OctCurves read_curves(const OctSettings& oct);
bool same_curve_files(const OctSettings& a, const OctSettings& b);

}  // namespace voxscope
