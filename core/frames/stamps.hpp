#pragma once

#include <span>
#include <vector>

namespace voxscope {

/// The median of the steps between rising stamps that differ. 0: there is none.
double usual_step(std::span<const long double> stamps);

/// Rising time stamps in seconds, milli-, micro- or nanoseconds, as seconds. `long double` holds all their
/// digits. The unit is the one in which they are Unix times of this century, or else the one that puts their
/// usual step between 1/500 s and 2 s. Shorter steps are seconds.
std::vector<double> stamps_in_seconds(std::span<const long double> stamps);

}  // namespace voxscope
