#pragma once

#include <string>
#include <vector>

#include "gpu/device/device.hpp"

namespace voxscope {

struct SelfTest {
  std::string name;
  bool passed = false;
  std::string detail;
};

/// Checks each kind of memory access and each stage against a known answer, on poisoned buffers.
std::vector<SelfTest> run_self_tests(Device& device);

}  // namespace voxscope
