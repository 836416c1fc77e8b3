#pragma once

#include "bench/results.hpp"
#include "gpu/device/device.hpp"

namespace voxscope::bench {

/// Adds the row "ceiling/NAME": the time of one kernel that only reads and writes as many bytes as the work
/// must.
void add_ceiling(Results& results, Device& device, const std::string& name, std::size_t read,
                 std::size_t written);

}  // namespace voxscope::bench
