#pragma once

#include "bench/results.hpp"
#include "gpu/image/device_frame.hpp"

namespace voxscope::bench {

constexpr bool kHasNpp = VOXSCOPE_HAS_NPP;

/// `red` is what the third plane should hold.
Result npp_split(const Results& results, Device& device, const DeviceFrame& frame, const HostImage<u8>& red);
/// NPP labels the background too, and `regions` counts its parts with the others.
Result npp_label(const Results& results, Device& device, const HostImage<u8>& mask, u32 regions);

}  // namespace voxscope::bench
