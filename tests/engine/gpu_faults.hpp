#pragma once

namespace voxscope::test {

/// Runs a kernel that writes to an illegal address, which breaks this process's CUDA context for good.
void provoke_illegal_address();

}  // namespace voxscope::test
